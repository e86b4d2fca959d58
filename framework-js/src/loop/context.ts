// A callback may have to run in the context that queued it: its test, while tests run concurrently,
// or the stores of an `AsyncLocalStorage`.

import { apply } from '../channel/primordials';
import type { Callable } from '../channel/primordials';

/** Wraps a callback so that it later runs in the present context. */
export type Carrier = (callback: Callable) => Callable;

const realThen = Promise.prototype.then as Callable;
let testCarrier: Carrier | undefined;
let storeCarrier: Carrier | undefined;

/** Carries the running test. */
export function setCarrier(next: Carrier | undefined): void {
  testCarrier = next;
}

export function setStoreCarrier(next: Carrier): void {
  storeCarrier = next;
}

export function carry<T>(callback: T): T {
  if (typeof callback !== 'function') return callback;
  const withStores = storeCarrier === undefined ? (callback as Callable) : storeCarrier(callback as Callable);
  return (testCarrier === undefined ? withStores : testCarrier(withStores)) as T;
}

function carryingThen(this: unknown, onFulfilled: unknown, onRejected: unknown): unknown {
  return apply(realThen, this, [carry(onFulfilled), carry(onRejected)]);
}

/** What `Promise.prototype.then` is at the moment. */
export function currentThen(): Callable {
  return testCarrier === undefined && storeCarrier === undefined ? realThen : carryingThen;
}
