import { toolingProcess } from '../realm/process';

module.exports = toolingProcess();
