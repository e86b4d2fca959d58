// Node's deep equality, strict and loose. Jest's passes over the fields of errors and dates.

import { isError } from '../../channel/primordials';

type Fields = Record<PropertyKey, unknown>;

interface Comparison {
  /** A loose one uses `==`, and passes over prototypes and symbols. */
  readonly isStrict: boolean;
  /** The pairs that are being compared further up, for cycles. */
  readonly above: readonly (readonly [unknown, unknown])[];
}

const BOXES = [Date, Number, String, Boolean, BigInt, Symbol];

function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value);
}

function keysOf(value: object, isStrict: boolean): PropertyKey[] {
  if (!isStrict) return Object.keys(value);
  return Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
}

/** What an object holds besides its enumerable fields, in an order that matters. */
function stateOf(value: object): unknown[] {
  if (Array.isArray(value)) return [value.length];
  if (value instanceof RegExp) return [value.source, value.flags, value.lastIndex];
  if (isError(value)) return [value.name, value.message, value.cause, Reflect.get(value, 'errors')];
  if (value instanceof ArrayBuffer) return [new Uint8Array(value)];
  if (value instanceof DataView) return [new Uint8Array(value.buffer, value.byteOffset, value.byteLength)];
  if (tagOf(value) === '[object URL]') return [String(value)];
  return BOXES.some((box) => value instanceof box) ? [value.valueOf()] : [];
}

function haveSameMembers(left: Iterable<unknown>, right: Iterable<unknown>, inner: Comparison): boolean {
  const unmatched = [...right];
  for (const member of left) {
    const index = unmatched.findIndex((other) => compare(member, other, inner));
    if (index < 0) return false;
    unmatched.splice(index, 1);
  }
  return unmatched.length === 0;
}

export function isLooselyEqual(actual: unknown, expected: unknown): boolean {
  // oxlint-disable-next-line eqeqeq -- Node's meaning
  return actual == expected || Object.is(actual, expected);
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

function compare(a: unknown, b: unknown, { isStrict, above }: Comparison): boolean {
  if (Object.is(a, b)) return true;
  if (!isObject(a) && !isObject(b)) return !isStrict && isLooselyEqual(a, b);
  if (!isObject(a) || !isObject(b) || tagOf(a) !== tagOf(b)) return false;
  if (isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof WeakMap || a instanceof WeakSet || a instanceof Promise) return false;
  if (above.some(([left, right]) => left === a && right === b)) return true;
  const inner: Comparison = { isStrict, above: [...above, [a, b]] };
  const [keys, otherKeys, otherState] = [keysOf(a, isStrict), new Set(keysOf(b, isStrict)), stateOf(b)];
  return (
    keys.length === otherKeys.size &&
    keys.every((key) => otherKeys.has(key) && compare(a[key], b[key], inner)) &&
    stateOf(a).every((part, index) => compare(part, otherState[index], inner)) &&
    (!(a instanceof Map || a instanceof Set) || haveSameMembers(a, b as unknown as Iterable<unknown>, inner))
  );
}

export function isDeeplyEqual(actual: unknown, expected: unknown): boolean {
  return compare(actual, expected, { isStrict: true, above: [] });
}

export function isLooselyDeeplyEqual(actual: unknown, expected: unknown): boolean {
  return compare(actual, expected, { isStrict: false, above: [] });
}
