// Testing Library logs through this module to get past a mocked global `console`.

import { format } from '../console/format';
import { noteLog } from '../channel/notes';

function printer(kind: 'stdout' | 'stderr'): (...args: unknown[]) => void {
  return (...args) => noteLog(kind, `${format(...args)}\n`);
}

export const log = printer('stdout');
export const info = printer('stdout');
export const debug = printer('stdout');
export const warn = printer('stderr');
export const error = printer('stderr');

export default { log, info, debug, warn, error };
