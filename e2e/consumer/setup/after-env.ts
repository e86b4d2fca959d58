import { log } from './log';

beforeAll(() => {
  log.push('after env');
});
