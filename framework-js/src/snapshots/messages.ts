// What a snapshot matcher says when it fails.

import { getObjectSubset } from '@jest/expect-utils';
import { diffLinesUnified, diffLinesUnified2 } from 'jest-diff';
import { EXPECTED_COLOR, RECEIVED_COLOR, matcherHint, printDiffOrStringify } from 'jest-matcher-utils';

export interface Call {
  readonly matcher: string;
  readonly promise: string;
  readonly isNot: boolean;
  readonly hint?: string | undefined;
  readonly properties?: object | undefined;
  /** Present for an inline matcher, with or without a snapshot. */
  readonly inline?: { readonly snapshot: string | undefined };
}

export function heading(call: Call): string {
  const last = call.hint ? 'hint' : call.inline?.snapshot === undefined ? '' : 'snapshot';
  const options = { isNot: call.isNot, promise: call.promise };
  if (call.properties === undefined) return matcherHint(call.matcher, undefined, last, options);
  return matcherHint(call.matcher, undefined, 'properties', { ...options, secondArgument: last });
}

export function misuse(call: Call, problem: string): Error {
  return new Error(`${heading(call)}\n\nMatcher error: ${problem}`);
}

function about(call: Call, key: string, details: string): string {
  return `${heading(call)}\n\nSnapshot name: \`${key}\`\n\n${details}`;
}

export function notWritten(call: Call, key: string, actual: string): string {
  const received = `Received:${actual.includes('\n') ? '\n' : ' '}${RECEIVED_COLOR(actual)}`;
  const reason =
    'New snapshot was not written, because this run may not write any (as under --ci).\n' +
    'Update the snapshots with -u, and commit them.';
  return about(call, key, `${reason}\n\n${received}`);
}

const unindented = (lines: string[]): string[] => lines.map((line) => line.trimStart());

export function mismatch(call: Call, key: string, expected: string, actual: string): string {
  const before = expected.split('\n');
  const after = actual.split('\n');
  if (before.length === 1 && after.length === 1) {
    return about(call, key, `Snapshot: ${EXPECTED_COLOR(expected)}\nReceived: ${RECEIVED_COLOR(actual)}`);
  }
  const options = {
    aAnnotation: 'Snapshot',
    bAnnotation: 'Received',
    expand: false,
    includeChangeCounts: true,
  };
  // A new wrapper indents all that it holds, which would bury the change. In a string, though,
  // indentation is content.
  const isIndentationContent = actual.startsWith('"') || unindented(before).join() === unindented(after).join();
  const diff = isIndentationContent
    ? diffLinesUnified(before, after, options)
    : diffLinesUnified2(before, after, unindented(before), unindented(after), options);
  return about(call, key, diff);
}

export function propertyMismatch(call: Call, key: string, received: unknown): string {
  const relevant: unknown = getObjectSubset(received, call.properties);
  return about(
    call,
    key,
    printDiffOrStringify(call.properties, relevant, 'Expected properties', 'Received value', false),
  );
}
