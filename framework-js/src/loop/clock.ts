// Virtual time. It moves only when the loop skips ahead to a timer, so timers keep one order on any
// machine. The clocks that a test reads add it to real time, so busy waiting still ends.

import { construct, floor, put, realNow, realm, define } from '../channel/primordials';

const RealDate = Date;
const timeOrigin = realNow();
let skipped = 0;

export function virtualTime(): number {
  return skipped;
}

export function advanceTo(time: number): void {
  if (time > skipped && time < Infinity) skipped = time;
}

/** Milliseconds since the epoch. */
export function now(): number {
  return realNow() + floor(skipped);
}

export function performanceNow(): number {
  return realNow() - timeOrigin + skipped;
}

export const VirtualDate = function Date(): unknown {
  if (new.target === undefined) return new RealDate(now()).toString();
  return construct(RealDate, arguments.length === 0 ? [now()] : arguments, new.target);
} as unknown as DateConstructor;

export function installClock(): void {
  const builtIn = (target: object, key: string, value: unknown): void => {
    define(target, key, { value, writable: true, configurable: true });
  };
  define(VirtualDate, 'prototype', { value: RealDate.prototype, writable: false });
  define(VirtualDate, 'length', { value: RealDate.length });
  builtIn(VirtualDate, 'now', now);
  builtIn(VirtualDate, 'parse', RealDate.parse);
  builtIn(VirtualDate, 'UTC', RealDate.UTC);
  builtIn(RealDate.prototype, 'constructor', VirtualDate);
  builtIn(realm, 'Date', VirtualDate);
  put(realm, 'performance', { now: performanceNow, timeOrigin });
}
