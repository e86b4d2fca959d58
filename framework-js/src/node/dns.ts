// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

const promises = require('./dns/promises') as object;

module.exports = { ...lacking('dns', Object.keys(promises).join(' ')), promises };
