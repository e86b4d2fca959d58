// What is running, and the ways in which the rest of the framework takes part.

import { append, list } from '../channel/primordials';
import { describeThrown } from '../channel/thrown';
import type { RuntimeConfig, TestStatus, Thrown } from '../wire';
import { createBlock } from './tree';
import type { Block, Body, Test, TestInfo } from './tree';

export type { TestInfo } from './tree';

export interface RetryOptions {
  readonly logErrorsBeforeRetry?: boolean | undefined;
  readonly waitBeforeRetry?: number | undefined;
  readonly retryImmediately?: boolean | undefined;
}

/** What a step of the run is about. */
export type Subject = Block | Body | Test;

export const root = createBlock(undefined, '', undefined);

/** Failures that belong to no test. */
export const fileErrors = list<Thrown>();

/** These close each attempt at a test, after all of its `afterEach` hooks. */
export const finalHooks = list<Body>();

export const state = {
  dialect: 'jest30' as RuntimeConfig['dialect'],
  hasStarted: false,
  test: undefined as Test | undefined,
  timeout: 0,
  waitsForRejections: false,
  retries: { count: 0, wait: 0, areImmediate: false },
  /** Whether some test says `only`. */
  isFocused: false,
  logErrorsBeforeRetry: false,
  /** Tells the project's `testEnvironment` of a step, by the name of its event in `jest-circus`. */
  onStep: undefined as ((step: string, subject?: Subject, error?: Thrown) => void) | undefined,
};

export const listeners = {
  testStart: list<(test: TestInfo) => void>(),
  testRetry: list<(test: TestInfo) => void>(),
  testEnd: list<(test: TestInfo, status: TestStatus) => void>(),
  fileEnd: list<() => void>(),
};

let topLevelAwait: (() => unknown) | undefined;

/** For a setup or test file with top-level `await`: nothing more runs until it has ended. */
export function awaitTopLevel(completion: PromiseLike<unknown>): void {
  topLevelAwait = () => completion;
}

export function takeTopLevelAwait(): (() => unknown) | undefined {
  const pending = topLevelAwait;
  topLevelAwait = undefined;
  return pending;
}

export function setDefaultTimeout(milliseconds: number): void {
  // Jest reads it once, before the first hook.
  if (state.dialect === 'vitest' || (!state.hasStarted && milliseconds)) state.timeout = milliseconds;
}

export function setRetries(count: number, options?: RetryOptions): void {
  const since30 = state.dialect === 'jest29' ? undefined : options;
  state.retries = {
    count: +count || 0,
    wait: +(since30?.waitBeforeRetry ?? 0) || 0,
    areImmediate: since30?.retryImmediately === true,
  };
  state.logErrorsBeforeRetry = options?.logErrorsBeforeRetry === true;
}

export function currentTest(): TestInfo | undefined {
  return state.test?.isRunning === true ? state.test : undefined;
}

/** Fails `test` while it runs, and otherwise the file. The same failure counts once. */
export function fail(test: Test | undefined, thrown: Thrown): void {
  const failures = test?.isRunning === true ? test.failures : fileErrors;
  const last = failures[failures.length - 1];
  if (last?.message !== thrown.message || last.stack !== thrown.stack) append(failures, thrown);
}

export function reportUncaught(error: unknown): void {
  fail(state.test, describeThrown(error, state.test?.body.site));
}

/** Whatever the test's body does from here on, such as throw to get out, no longer counts. */
export function skipCurrentTest(): void {
  if (state.test !== undefined) state.test.hasSkippedItself = true;
}

/** Before the `beforeEach` hooks of each attempt. */
export function onTestStart(listener: (test: TestInfo) => void): void {
  append(listeners.testStart, listener);
}

/** After an attempt that another will follow. */
export function onTestRetry(listener: (test: TestInfo) => void): void {
  append(listeners.testRetry, listener);
}

/** Once for each test, whether or not it ran. */
export function onTestEnd(listener: (test: TestInfo, status: TestStatus) => void): void {
  append(listeners.testEnd, listener);
}

export function onFileEnd(listener: () => void): void {
  append(listeners.fileEnd, listener);
}
