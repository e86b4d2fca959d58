// The state that every copy of Jest's `expect` shares through a global symbol. It is made here,
// so that the runner can count assertions without loading the package.

import { append, appendAll, define, dictionary, list, put, realm } from '../channel/primordials';
import type { Callable, List } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import { hidePromiseState } from './promises';

/** The part of the state that belongs to one test. */
export interface Assertions {
  assertionCalls: number;
  numPassingAsserts: number;
  expectedAssertionsNumber: number | null;
  expectedAssertionsNumberError: Error | undefined;
  isExpectingAssertions: boolean;
  isExpectingAssertionsError: Error | undefined;
  /** The failures of matchers that let the test go on, as snapshots do. */
  suppressedErrors: unknown[];
  currentTestName: string | undefined;
  testFailing: boolean;
}

export interface MatcherState extends Assertions {
  testPath: string | undefined;
  [key: string]: unknown;
}

export function freshAssertions(): Assertions {
  return {
    assertionCalls: 0,
    numPassingAsserts: 0,
    expectedAssertionsNumber: null,
    expectedAssertionsNumberError: undefined,
    isExpectingAssertions: false,
    isExpectingAssertionsError: undefined,
    suppressedErrors: [],
    currentTestName: undefined,
    testFailing: false,
  };
}

const FIELDS = Object.keys(freshAssertions());

export const matcherState: MatcherState = { ...freshAssertions(), testPath: undefined, expand: false };

/** The path is found only when something reads it, since a parent does not know it yet. */
export function installTestPath(get: () => string): void {
  const set = (value: unknown): void => void put(matcherState, 'testPath', value);
  define(matcherState, 'testPath', { get, set, enumerable: true, configurable: true });
}

export const shared = {
  customEqualityTesters: [hidePromiseState] as unknown[],
  matchers: dictionary<Callable>(),
  state: matcherState,
};
define(realm, Symbol.for('$$jest-matchers-object'), { value: shared });

/** Installs another test's share of the state, and returns the one that it replaced. */
export function swapAssertions(next: Assertions): Assertions {
  const previous = freshAssertions() as MatcherState;
  for (let i = 0; i < FIELDS.length; i++) {
    const field = FIELDS[i] as string;
    previous[field] = matcherState[field];
    matcherState[field] = (next as MatcherState)[field];
  }
  return previous;
}

export function takeSuppressedErrors(): List<unknown> {
  const errors = appendAll(list<unknown>(), matcherState.suppressedErrors ?? []);
  matcherState.suppressedErrors = [];
  return errors;
}

function counted(count: number): string {
  const words = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];
  return (count in words ? words[count] : count) + (count === 1 ? ' assertion' : ' assertions');
}

function reworded(error: Error | undefined, message: string): Error {
  return withPristineBuiltins(() => Object.assign(error ?? new Error(), { message }));
}

/** Ends a test's count: gives what `expect.assertions` and the like have against it. */
export function takeAssertionErrors(): List<unknown> {
  const errors = takeSuppressedErrors();
  const calls = matcherState.assertionCalls;
  const expected = matcherState.expectedAssertionsNumber;
  if (typeof expected === 'number' && calls !== expected) {
    const message =
      'expect.assertions(' +
      expected +
      ')\n\nExpected ' +
      counted(expected) +
      ' to be called ' +
      ('but received ' + counted(calls) + '.');
    append(errors, reworded(matcherState.expectedAssertionsNumberError, message));
  }
  if (matcherState.isExpectingAssertions && calls === 0) {
    const message = 'expect.hasAssertions()\n\nExpected at least one assertion to be called but received none.';
    append(errors, reworded(matcherState.isExpectingAssertionsError, message));
  }
  matcherState.assertionCalls = 0;
  matcherState.expectedAssertionsNumber = null;
  matcherState.isExpectingAssertions = false;
  return errors;
}
