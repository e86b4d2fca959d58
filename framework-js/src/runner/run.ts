// Walks the tree as jest-circus does.

import { noteDoing, noteLog } from '../channel/notes';
import { append, appendAll, each, list } from '../channel/primordials';
import type { List } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import { carry } from '../loop/context';
import { after, defer } from '../loop/loop';
import { useNumbersOfTest } from '../realm/random';
import type { Settings, Thrown } from '../wire';
import { attempt, closingOrder, inSequence, notify } from './attempt';
import type { Next } from './attempt';
import type * as Concurrent from './concurrent';
import { invoke } from './invoke';
import { fail, listeners, state } from './state';
import { nameOf, testsOf } from './tree';
import type { Attempts, Block, Body, HookType, Test } from './tree';

let settings: Settings;
let hasFailed = false;

function isStopping(): boolean {
  return hasFailed && settings.options.failFast;
}

function conclude(test: Test): void {
  const hasFailures = test.failures.length > 0;
  const status = test.status ?? (hasFailures ? 'failed' : test.hasSkippedItself ? 'skipped' : 'passed');
  test.status = status;
  hasFailed ||= status === 'failed';
  notify(listeners.testEnd, (listener) => listener(test, status));
}

function prepareRetry(test: Test): void {
  if (state.logErrorsBeforeRetry) {
    each(test.failures, (failure) => {
      noteLog('warn', 'Retrying "' + test.fullName + '" after:\n' + failure.message + failure.stack);
    });
  }
  appendAll(test.retriedFailures, test.failures);
  test.failures = list();
  notify(listeners.testRetry, (listener) => listener(test));
}

/** Attempts `test` until it passes, at most `1 + retries` times. It does not conclude it. */
function attemptUpTo(test: Test, retries: number, done: Next): void {
  if (!test.concurrent) {
    noteDoing('running the test "' + test.fullName + '"');
    state.test = test;
  }
  attempt(test, () => {
    if (!test.concurrent) state.test = undefined;
    if (test.failures.length > 0 && retries > 0) retry(test, retries, done);
    else done();
  });
}

function retry(test: Test, retries: number, done: Next): void {
  prepareRetry(test);
  const again = (): void => attemptUpTo(test, retries - 1, done);
  if (state.retries.wait > 0) after(state.retries.wait, again);
  else defer(again);
}

/** Stops at the first round that fails. */
function attemptInRounds(test: Test, attempts: Attempts, done: Next): void {
  attemptUpTo(test, attempts.retries, () => {
    const isOver = test.failures.length > 0 || test.hasSkippedItself;
    if (isOver || !(attempts.repeats > 0)) return done();
    notify(listeners.testRetry, (listener) => listener(test));
    const left = { retries: attempts.retries, repeats: attempts.repeats - 1 };
    defer(() => attemptInRounds(test, left, done));
  });
}

/** `postponed` collects the tests to retry once their siblings have run. */
function runTest(test: Test, policy: typeof state.retries, postponed: List<Test>, next: Next): void {
  const finish = (): void => {
    conclude(test);
    defer(next);
  };
  if (test.earlyRun === 'ended') return finish();
  if (test.earlyRun === 'started') {
    test.onEarlyEnd = carry(finish);
    return;
  }
  state.onStep?.('test_start', test);
  // A failure by now is that of a `beforeAll` hook, which a retry would not run again.
  const isDoomed = test.failures.length > 0;
  if (test.status === undefined && isStopping() && !isDoomed) test.status = 'skipped';
  if (test.status !== undefined) return finish();
  useNumbersOfTest(test.number);
  if (test.attempts !== undefined && !isDoomed) return attemptInRounds(test, test.attempts, finish);
  const retries = isDoomed ? 0 : policy.count;
  if (policy.areImmediate || test.concurrent) return attemptUpTo(test, retries, finish);
  attemptUpTo(test, 0, () => {
    if (test.failures.length === 0 || !(retries > 0)) return finish();
    append(postponed, test);
    defer(next);
  });
}

function runHooks(block: Block, type: HookType, onFailure: (failure: Thrown) => void, done: Next): void {
  const hooks = type === 'afterAll' ? closingOrder(block.hooks[type]) : block.hooks[type];
  const run = (hook: Body, next: Next): void => {
    const owner = block.parent === undefined ? 'the file' : '"' + nameOf(block) + '"';
    noteDoing('running the ' + type + ' hook of ' + owner);
    invoke(hook, {}, (failure) => {
      if (failure !== undefined) onFailure(failure);
      next();
    });
  };
  inSequence(hooks, run, done);
}

function runConcurrently(tests: List<Test>, run: (test: Test, next: Next) => void, done: Next): void {
  const module = withPristineBuiltins(() => require('./concurrent') as typeof Concurrent);
  module.runConcurrently(tests, settings.config.maxConcurrency || 1, run, done);
}

/** Jest 29 starts all the file's concurrent tests at once, ahead of the hooks of their blocks. */
function startEarly(root: Block): void {
  const tests = list<Test>();
  each(testsOf(root), (test) => {
    if (!test.concurrent || test.status !== undefined) return;
    test.earlyRun = 'started';
    append(tests, test);
  });
  const run = (test: Test, next: Next): void => {
    attemptUpTo(test, 0, () => {
      test.earlyRun = 'ended';
      test.onEarlyEnd?.();
      next();
    });
  };
  if (tests.length > 0) runConcurrently(tests, run, () => {});
}

function runChildren(block: Block, done: Next): void {
  const isJest29 = state.dialect === 'jest29';
  if (isJest29 && block.parent === undefined) startEarly(block);
  // A call of `jest.retryTimes` from here on counts only for later blocks.
  const policy = state.retries;
  const postponed = list<Test>();
  const concurrent = list<Test>();
  each(block.children, (child) => {
    if (!child.isBlock && child.concurrent) append(concurrent, child);
  });
  const run = (test: Test, next: Next): void => runTest(test, policy, postponed, next);
  const runChild = (child: Block | Test, next: Next): void => {
    if (child.isBlock) return defer(() => runBlock(child, next));
    if (!child.concurrent || isJest29) return run(child, next);
    if (child !== concurrent[0]) return defer(next);
    runConcurrently(concurrent, run, next);
  };
  const retryLate = (test: Test, next: Next): void => {
    retry(test, policy.count, () => {
      conclude(test);
      next();
    });
  };
  inSequence(block.children, runChild, () => inSequence(postponed, retryLate, done));
}

function runBlock(block: Block, next: Next): void {
  const done = (): void => {
    state.onStep?.('run_describe_finish', block);
    next();
  };
  state.onStep?.('run_describe_start', block);
  const waiting = list<Test>();
  let hasTodo = false;
  each(testsOf(block), (test) => {
    if (test.status === undefined) append(waiting, test);
    hasTodo ||= test.status === 'todo';
  });
  // To Jest, a todo is reason enough to run the hooks.
  const needsHooks = waiting.length > 0 || (hasTodo && !state.isFocused && state.dialect !== 'vitest');
  if (!needsHooks || isStopping()) return runChildren(block, done);
  const failWaiting = (failure: Thrown): void => each(waiting, (test) => append(test.failures, failure));
  const failFile = (failure: Thrown): void => fail(undefined, failure);
  runHooks(block, 'beforeAll', failWaiting, () => {
    runChildren(block, () => runHooks(block, 'afterAll', failFile, done));
  });
}

export function runTests(root: Block, given: Settings, done: Next): void {
  settings = given;
  state.onStep?.('run_start');
  runBlock(root, done);
}
