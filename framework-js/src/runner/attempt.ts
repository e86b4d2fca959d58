// One attempt at one test: its `beforeEach` hooks, its body and its `afterEach` hooks.

import { append, appendAll, each, list } from '../channel/primordials';
import { runningTime } from '../loop/clock';
import type { List } from '../channel/primordials';
import { describeThrown, failureAt } from '../channel/thrown';
import { matcherState, takeAssertionErrors } from '../expect/state';
import { invoke } from './invoke';
import { reportRejections } from './rejections';
import { fail, finalHooks, listeners, reportUncaught, state } from './state';
import type { Block, Body, Test, TestInfo } from './tree';

export type Next = () => void;

/** Calls `step` for each item, each after the one before has called its `next`. */
export function inSequence<T>(items: List<T>, step: (item: T, next: Next) => void, done: Next): void {
  let index = 0;
  const next = (): void => (index < items.length ? step(items[index++] as T, next) : done());
  next();
}

/** A listener that throws fails the test, and the run goes on. */
export function notify<T>(heard: List<T>, tell: (listener: T) => void): void {
  each(heard, (listener) => {
    try {
      tell(listener);
    } catch (error) {
      reportUncaught(error);
    }
  });
}

/** Jest runs a block's closing hooks in the order of their definition, and Vitest in reverse. */
export function closingOrder(hooks: List<Body>): List<Body> {
  if (state.dialect !== 'vitest') return hooks;
  const reversed = list<Body>();
  for (let i = hooks.length - 1; i >= 0; i--) append(reversed, hooks[i] as Body);
  return reversed;
}

function hooksBefore(block: Block | undefined): List<Body> {
  return block === undefined ? list() : appendAll(hooksBefore(block.parent), block.hooks.beforeEach);
}

function hooksAfter(test: Test): List<Body> {
  const hooks = list<Body>();
  for (let block: Block | undefined = test.parent; block !== undefined; block = block.parent) {
    appendAll(hooks, closingOrder(block.hooks.afterEach));
  }
  return appendAll(hooks, finalHooks);
}

/** Jest runs no `beforeEach` or `afterEach` hook around a concurrent test. */
export function hasEachHooks(test: TestInfo): boolean {
  return !test.concurrent || state.dialect === 'vitest';
}

const UNEXPECTED_PASS =
  'Error: Failing test passed even though it was supposed to fail. Remove `.failing` to remove error.';

/** Leaves what went wrong in `test.failures`. */
export function attempt(test: Test, done: Next): void {
  const started = runningTime();
  // `this` in the hooks and the body.
  const context = {};
  const isOver = (): boolean => test.failures.length > 0 || test.hasSkippedItself;

  const beforeHook = (hook: Body, next: Next): void => {
    if (isOver()) return next();
    invoke(hook, context, (failure) => {
      if (failure !== undefined && !test.hasSkippedItself) fail(test, failure);
      next();
    });
  };
  const body = (next: Next): void => {
    if (isOver()) return next();
    invoke(test.body, context, (failure) => {
      if (test.hasSkippedItself) return next();
      if (test.failing && failure === undefined) fail(test, failureAt(UNEXPECTED_PASS, test.body.site));
      if (!test.failing && failure !== undefined) fail(test, failure);
      next();
    });
  };
  const afterHook = (hook: Body, next: Next): void => {
    invoke(hook, context, (failure) => {
      if (failure !== undefined) fail(test, failure);
      next();
    });
  };
  const finish = (): void => {
    test.passingAssertions = matcherState.numPassingAsserts;
    const errors = takeAssertionErrors();
    if (!test.hasSkippedItself) each(errors, (error) => fail(test, describeThrown(error, test.body.site)));
    reportRejections(test);
    test.isRunning = false;
    test.durationMs = runningTime() - started;
    state.onStep?.('test_done', test);
    done();
  };

  test.isRunning = true;
  matcherState.currentTestName = test.fullName;
  matcherState.testFailing = test.failing;
  matcherState.numPassingAsserts = 0;
  notify(listeners.testStart, (listener) => listener(test));
  if (!hasEachHooks(test)) return body(finish);
  inSequence(hooksBefore(test.parent), beforeHook, () => {
    body(() => inSequence(hooksAfter(test), afterHook, finish));
  });
}
