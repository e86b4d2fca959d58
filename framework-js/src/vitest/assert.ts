// The common part of Chai's `assert`, which Vitest exports.

import { expect } from './expect';

type Matchers = Record<string, (...args: unknown[]) => void>;
type Check = (actual: unknown, expected: unknown, message?: string) => void;

const that = expect as (received: unknown, message?: string) => Matchers & { not: Matchers };

function ok(value: unknown, message = 'expected the value to be truthy'): void {
  if (!value) throw new Error(message);
}

function binary(matcher: string, isNegated = false): Check {
  return (actual, expected, message) => {
    const assertion = that(actual, message);
    ((isNegated ? assertion.not : assertion)[matcher] as Matchers[string])(expected);
  };
}

function is(expected: unknown, isNegated = false): (actual: unknown, message?: string) => void {
  return (actual, message) => binary('toBe', isNegated)(actual, expected, message);
}

/** Chai takes an error's class, its message, or both. */
function throws(body: unknown, kind?: unknown, text?: unknown): void {
  if (typeof body !== 'function') throw new TypeError('assert.throws() needs a function.');
  let error: unknown;
  binary('toThrow')(() => {
    try {
      body();
    } catch (thrown) {
      throw (error = thrown);
    }
  }, kind ?? undefined);
  const hasText = typeof text === 'string' || text instanceof RegExp;
  if (hasText && typeof kind !== 'string') binary('toMatch')(error instanceof Error ? error.message : error, text);
}

export const assert = Object.assign((value: unknown, message?: string) => ok(value, message), {
  ok,
  isOk: ok,
  fail: (message = 'assert.fail()') => ok(false, message),
  equal: (actual: unknown, expected: unknown, message?: string) =>
    // oxlint-disable-next-line eqeqeq -- Chai's meaning
    ok(actual == expected, message ?? `expected ${String(actual)} to equal ${String(expected)}`),
  strictEqual: binary('toBe'),
  notStrictEqual: binary('toBe', true),
  deepEqual: binary('toStrictEqual'),
  notDeepEqual: binary('toStrictEqual', true),
  instanceOf: binary('toBeInstanceOf'),
  lengthOf: binary('toHaveLength'),
  match: binary('toMatch'),
  throws,
  isTrue: is(true),
  isFalse: is(false),
  isNull: is(null),
  isNotNull: is(null, true),
  isUndefined: is(undefined),
  isDefined: is(undefined, true),
});
