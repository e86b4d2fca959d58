// Metro's inlined `require` loads a module when it is first used. A test loads it at once, as under
// Jest, and so can meet a missing global that a device meets later or never.

import { missingGlobal } from '../engine/errors';
import { NODE_GLOBALS } from '../node/globals';

const TRAPS = Object.getOwnPropertyNames(Reflect);

/** Gives exports that throw `error` on any use, if it is for want of one of Node's globals. Otherwise it throws now. */
export function failingOnUse(error: unknown): unknown {
  const name = error instanceof ReferenceError ? missingGlobal(error.message) : undefined;
  const fail = (): never => {
    throw error;
  };
  if (name === undefined || !(name in NODE_GLOBALS)) fail();
  return new Proxy(Object.bind(null), Object.fromEntries(TRAPS.map((trap) => [trap, fail])));
}
