import { log } from './log';

log.push('before');
