// Calls a test or a hook and waits for it, with callbacks: no result ever passes through a promise.

import { RealError, apply, isObject, tagOf } from '../channel/primordials';
import { describeThrown, failureAt } from '../channel/thrown';
import type { Thrown } from '../wire';
import { inspectLazily } from '../console/lazy-format';
import { after, defer, delayOf } from '../loop/loop';
import { fail, state } from './state';
import type { Body } from './tree';

/** `undefined` means success. A thrown `undefined` is described like any other value. */
export type Settle = (failure: Thrown | undefined) => void;

type Callback = (value: unknown) => void;

const JEST_TIMEOUT = 5000;
const isGenerator = (value: unknown): value is Generator => tagOf(value) === '[object Generator]';

/** Whether `value` is a thenable. If so, it will call one of the callbacks, or both, or neither. */
function follow(value: unknown, onValue: Callback, onError: Callback): boolean {
  if (!isObject(value)) return false;
  // That of a built-in promise is locked.
  const then = value['then'];
  if (typeof then !== 'function') return false;
  apply(then, value, [onValue, onError]);
  return true;
}

/** Runs a generator as `co` does: it is resumed with the outcome of what it yields. */
function drive(generator: Generator, onEnd: Callback, onError: Callback): void {
  const resume = (method: 'next' | 'throw', input: unknown): void => {
    try {
      const step = generator[method](input);
      const onValue: Callback = step.done === true ? onEnd : (value) => resume('next', value);
      const onThrow: Callback = step.done === true ? onError : (error) => resume('throw', error);
      if (follow(step.value, onValue, onThrow)) return;
      if (step.done === true) onEnd(step.value);
      else if (isGenerator(step.value)) drive(step.value, onValue, onThrow);
      else onThrow(new RealError('Yield a promise or a generator, not ' + inspectLazily(step.value) + '.'));
    } catch (error) {
      onError(error);
    }
  };
  resume('next', undefined);
}

function timeoutOf(body: Body): number {
  const given = body.timeout ?? state.timeout;
  // Without a limit, the timer fires only once nothing else is left that could end the wait.
  if (state.dialect === 'vitest') return given > 0 ? given : Infinity;
  return delayOf(given || JEST_TIMEOUT);
}

function timeoutMessage(body: Body, timeout: number): string {
  const waiting = body.fn.length > 0 ? ' while waiting for `done()` to be called' : '';
  return (
    'Exceeded timeout of ' +
    timeout +
    ' ms for a ' +
    body.kind +
    waiting +
    '.\n' +
    'If it is slow on purpose, pass it a longer timeout as its last argument.'
  );
}

/** Calls `finish` exactly once, from a step of its own. */
export function invoke(body: Body, context: object, finish: Settle): void {
  const timeout = timeoutOf(body);
  const test = state.test;
  const step = body.kind === 'test' ? 'test_fn_' : 'hook_';
  state.onStep?.(step + 'start', body);
  let isSettled = false;
  let failure: Thrown | undefined;
  const settle: Settle = (outcome) => {
    if (isSettled) return;
    isSettled = true;
    failure = outcome;
    timer.fire = undefined;
    defer(() => {
      state.onStep?.(step + (failure === undefined ? 'success' : 'failure'), body, failure);
      finish(failure);
    });
  };
  const refuse = (message: string): void => settle(failureAt('Error: ' + message, body.site));
  const onValue = (): void => settle(undefined);
  const onError: Callback = (error) => settle(describeThrown(error, body.site));
  const timer = after(timeout, () => refuse(timeoutMessage(body, timeout)));

  let doneCalls = 0;
  const done = (error?: unknown): void => {
    // Jest overlooks a further call that comes after the end, unless it brings an error.
    if (isSettled && doneCalls > 0 && !error) return;
    if (++doneCalls > 1) {
      const message = 'Error: Expected done to be called once, but it was called multiple times.';
      fail(test, failureAt(message, body.site));
    }
    // The function may yet throw, or return a promise, after calling this.
    defer(() => (error ? onError(error) : onValue()));
  };

  try {
    const takesDone = body.fn.length > 0;
    const returned = apply(body.fn, context, takesDone ? [done] : []);
    if (takesDone) {
      if (returned === undefined) return;
      // Its outcome no longer matters, and must not count as an unhandled rejection too.
      follow(
        returned,
        () => {},
        () => {},
      );
      refuse(
        "Test functions cannot both take a 'done' callback and return something. " +
          "Either use a 'done' callback, or return a promise.",
      );
    } else if (isGenerator(returned)) {
      drive(returned, onValue, onError);
    } else if (!follow(returned, onValue, onError)) {
      const isFine = returned === undefined || body.kind === 'hook' || state.dialect === 'vitest';
      if (isFine) onValue();
      else refuse('test functions can only return Promise or undefined. Returned: ' + inspectLazily(returned));
    }
  } catch (error) {
    onError(error);
  }
}
