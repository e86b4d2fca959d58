// While tests run concurrently, each callback must find its way back to the test that queued it.

import { apply } from '../channel/primordials';
import type { Callable } from '../channel/primordials';

/** Wraps a callback so that it later runs in the present context. */
export type Carrier = (callback: Callable) => Callable;

const realThen = Promise.prototype.then as Callable;
let carrier: Carrier | undefined;

export function setCarrier(next: Carrier | undefined): void {
  carrier = next;
}

export function carry<T>(callback: T): T {
  if (carrier === undefined || typeof callback !== 'function') return callback;
  return carrier(callback as Callable) as T;
}

function carryingThen(this: unknown, onFulfilled: unknown, onRejected: unknown): unknown {
  return apply(realThen, this, [carry(onFulfilled), carry(onRejected)]);
}

/** What `Promise.prototype.then` is at the moment. */
export function currentThen(): Callable {
  return carrier === undefined ? realThen : carryingThen;
}
