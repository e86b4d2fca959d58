import { log } from './log';

log.push('config');
