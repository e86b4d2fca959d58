// The one line that carries a file's result. `Frame` in `tools/core` reads it.

import { findingsJson } from './findings';
import { printLine } from './primordials';
import { jsonBoolean, jsonCount, jsonList, jsonString } from './serialize';
import type { Thrown } from './thrown';

export type Status = 'passed' | 'failed' | 'skipped' | 'todo';

export interface TestRecord {
  readonly ancestors: ArrayLike<string>;
  readonly title: string;
  readonly status: Status;
  readonly durationMs: number;
  readonly passingAssertions: number;
  readonly failures: ArrayLike<Thrown>;
  readonly retriedFailures: ArrayLike<Thrown>;
}

export interface FileRecord {
  readonly loaded: boolean;
  readonly tests: ArrayLike<TestRecord>;
  /** The top of the stack that defined each test, or nothing. */
  readonly sites: ArrayLike<string>;
  readonly errors: ArrayLike<Thrown>;
}

function thrownJson(thrown: Thrown): string {
  return '{"message":' + jsonString(thrown.message) + ',"stack":' + jsonString(thrown.stack) + '}';
}

function testJson(test: TestRecord): string {
  return (
    '{"ancestors":' +
    jsonList(test.ancestors, jsonString) +
    (',"title":' + jsonString(test.title)) +
    (',"status":' + jsonString(test.status)) +
    (',"durationMs":' + jsonCount(test.durationMs)) +
    (',"passingAssertions":' + jsonCount(test.passingAssertions)) +
    (',"failures":' + jsonList(test.failures, thrownJson)) +
    (',"retriedFailures":' + jsonList(test.retriedFailures, thrownJson) + '}')
  );
}

/** The nonce is only ever concatenated: a method called on it would show it to a test. */
export function printFrame(nonce: string, file: FileRecord): void {
  const json =
    '{"loaded":' +
    jsonBoolean(file.loaded) +
    (',"tests":' + jsonList(file.tests, testJson)) +
    (',"sites":' + jsonList(file.sites, jsonString)) +
    (',"errors":' + jsonList(file.errors, thrownJson)) +
    (',' + findingsJson() + '}');
  printLine('\n__ARGUS_RESULT__:' + nonce + ':' + json);
}
