// Node's `assert`. The package of that name is not used, because its deep equality is that of Node 12
// and accepts values that today's Node tells apart.

import { isError } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import { inspect } from '../console/format';
import * as deep from './internal/deep-equality';
import { fromOutside } from './internal/errors';
import { lacking } from './internal/lacking';

type Message = string | Error | undefined;
type Relation = (actual: unknown, expected: unknown) => boolean;
type Fields = Record<string, unknown>;

class AssertionError extends Error {
  override name = 'AssertionError';
  readonly code = 'ERR_ASSERTION';

  constructor({ message, ...details }: { message?: string; actual?: unknown; expected?: unknown; operator?: string }) {
    super(message ?? `${inspect(details.actual)} ${details.operator} ${inspect(details.expected)}`);
    Object.assign(this, details);
  }
}

fromOutside(AssertionError.prototype);

function fail(message: Message = 'Failed'): never {
  throw isError(message) ? message : new AssertionError({ message });
}

function ok(value: unknown, message?: Message): void {
  if (value) return;
  if (isError(message)) throw message;
  message ??= `Expected a truthy value, but got ${inspect(value)}`;
  throw new AssertionError({ message, actual: value, expected: true, operator: '==' });
}

function isDeeplyEqual(actual: unknown, expected: unknown): boolean {
  return withPristineBuiltins(() => deep.isDeeplyEqual(actual, expected));
}

function isLooselyDeeplyEqual(actual: unknown, expected: unknown): boolean {
  return withPristineBuiltins(() => deep.isLooselyDeeplyEqual(actual, expected));
}

function relation(operator: string, holds: Relation, wanted: boolean, verb: string) {
  return (actual: unknown, expected: unknown, message?: Message): void => {
    if (holds(actual, expected) === wanted) return;
    if (isError(message)) throw message;
    message ??= `Expected ${inspect(actual)} ${wanted ? '' : 'not '}to ${verb} ${inspect(expected)}`;
    throw new AssertionError({ message, actual, expected, operator });
  };
}

function isExpectedError(error: unknown, expected: unknown): boolean {
  if (expected === undefined) return true;
  // A string is the assertion's message. Node takes one that repeats the error's for a mistake.
  if (typeof expected === 'string') return expected !== (isError(error) ? error.message : error);
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === 'function') {
    if (expected.prototype !== undefined && error instanceof expected) return true;
    return expected !== Error && !(expected.prototype instanceof Error) && expected(error) === true;
  }
  const keys = [...Object.keys(expected as Fields), ...(isError(expected) ? ['name', 'message'] : [])];
  return keys.every((key) => {
    const [found, wanted] = [(error as Fields | undefined)?.[key], (expected as Fields)[key]];
    return wanted instanceof RegExp && typeof found === 'string' ? wanted.test(found) : isDeeplyEqual(found, wanted);
  });
}

function throws(body: () => unknown, expected?: unknown, message?: Message): void {
  if (typeof body !== 'function') throw new TypeError('assert.throws() needs a function.');
  try {
    body();
  } catch (error) {
    if (!isExpectedError(error, expected)) throw error;
    return;
  }
  fail(message ?? 'Missing expected exception.');
}

async function rejects(body: unknown, expected?: unknown, message?: Message): Promise<void> {
  const pending: unknown = typeof body === 'function' ? body() : body;
  try {
    await pending;
  } catch (error) {
    if (!isExpectedError(error, expected)) throw error;
    return;
  }
  fail(message ?? 'Missing expected rejection.');
}

const matches: Relation = (actual, pattern) =>
  typeof actual === 'string' ? (pattern as RegExp).test(actual) : fail(`Expected a string, but got ${inspect(actual)}`);

const common = {
  ...lacking('assert', 'CallTracker partialDeepStrictEqual'),
  AssertionError,
  ok,
  fail,
  throws,
  rejects,
  doesNotThrow: (body: () => unknown): void => void body(),
  doesNotReject: async (body: unknown): Promise<void> => void (await (typeof body === 'function' ? body() : body)),
  ifError(value: unknown): void {
    if (value !== undefined && value !== null) throw value;
  },
  strictEqual: relation('strictEqual', Object.is, true, 'be'),
  notStrictEqual: relation('notStrictEqual', Object.is, false, 'be'),
  deepStrictEqual: relation('deepStrictEqual', isDeeplyEqual, true, 'deeply equal'),
  notDeepStrictEqual: relation('notDeepStrictEqual', isDeeplyEqual, false, 'deeply equal'),
  match: relation('match', matches, true, 'match'),
  doesNotMatch: relation('doesNotMatch', matches, false, 'match'),
};

const strict = Object.assign((value: unknown, message?: Message) => ok(value, message), common, {
  equal: common.strictEqual,
  notEqual: common.notStrictEqual,
  deepEqual: common.deepStrictEqual,
  notDeepEqual: common.notDeepStrictEqual,
});
Object.assign(strict, { strict });

module.exports = Object.assign((value: unknown, message?: Message) => ok(value, message), common, {
  equal: relation('==', deep.isLooselyEqual, true, 'equal'),
  notEqual: relation('!=', deep.isLooselyEqual, false, 'equal'),
  deepEqual: relation('deepEqual', isLooselyDeeplyEqual, true, 'loosely deeply equal'),
  notDeepEqual: relation('notDeepEqual', isLooselyDeeplyEqual, false, 'loosely deeply equal'),
  strict,
});
