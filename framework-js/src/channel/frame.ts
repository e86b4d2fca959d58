// The one line that carries a file's result.

import { usedAnswers } from './ask';
import { findingsJson } from './findings';
import { functionsRunJson } from './functions';
import { printLine } from './primordials';
import { jsonBoolean, jsonCount, jsonList, jsonString, type Written } from './serialize';
import type { Frame, FramedTest, Thrown } from '../wire';

export type TestRecord = Written<FramedTest>;
export type FileRecord = Written<Pick<Frame, 'loaded' | 'tests' | 'sites' | 'errors'>>;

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
    (',"usedAnswers":' + jsonList(usedAnswers(), jsonCount)) +
    (',"functionsRun":' + functionsRunJson()) +
    (',' + findingsJson() + '}');
  printLine('\n__ARGUS_RESULT__:' + nonce + ':' + json);
}
