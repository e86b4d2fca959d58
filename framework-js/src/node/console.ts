// Testing Library logs through this module to get past a mocked global `console`.

import { format } from '../console/format';
import { noteLog } from '../channel/notes';
import { lacking } from './internal/lacking';

function printer(kind: 'stdout' | 'stderr'): (...args: unknown[]) => void {
  return (...args) => noteLog(kind, `${format(...args)}\n`);
}

module.exports = {
  ...lacking(
    'console',
    `Console assert clear count countReset dir dirxml group groupCollapsed groupEnd table time timeEnd timeLog
    trace`,
  ),
  log: printer('stdout'),
  info: printer('stdout'),
  debug: printer('stdout'),
  warn: printer('stderr'),
  error: printer('stderr'),
};
