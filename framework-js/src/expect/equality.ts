// `toEqual` and `toStrictEqual` for primitives, arrays and ordinary objects, built on primordials
// alone. It answers only where Jest's answer is certain, and leaves everything else to Jest.

import {
  RealError,
  appendAll,
  hasOwn,
  isArray,
  isEnumerable,
  isObject,
  isPrototypeOf,
  isSame,
  list,
  objectKeys,
  ownSymbols,
  tagOf,
} from '../channel/primordials';
import { isVmPromise } from './promises';

/** `undefined` when only Jest can tell. */
export type Verdict = boolean | undefined;

type Fields = Record<PropertyKey, unknown>;

/** Anything deeper is left to Jest, to spare the stack. */
const MAX_DEPTH = 48;
const ITERATOR = Symbol.iterator;
const errorPrototype = RealError.prototype;

/** The objects that are being compared, two for each level. */
let open = list<unknown>();

/** Jest holds two cycles to be equal only if they close at the same place. */
function closesCycle(a: unknown, b: unknown, depth: number): boolean {
  for (let i = 0; i < depth * 2; i++) {
    if (open[i] === a || open[i] === b) return true;
  }
  return false;
}

function isAsymmetric(value: unknown): boolean {
  return isObject(value) && typeof value['asymmetricMatch'] === 'function';
}

function isOrdinary(value: Fields): boolean {
  if (isArray(value)) return tagOf(value) === '[object Array]';
  return (
    tagOf(value) === '[object Object]' &&
    value[ITERATOR] === undefined &&
    typeof value['isEqualNode'] !== 'function' &&
    !isPrototypeOf(errorPrototype, value) &&
    !isVmPromise(value)
  );
}

function keysOf(value: Fields): ArrayLike<PropertyKey> {
  const symbols = ownSymbols(value);
  if (symbols.length === 0) return objectKeys(value);
  const keys = appendAll(list<PropertyKey>(), objectKeys(value));
  for (let i = 0; i < symbols.length; i++) {
    if (isEnumerable(value, symbols[i] as symbol)) keys[keys.length] = symbols[i] as symbol;
  }
  return keys;
}

/** For an enumerable key of `owner` that is not one of `other`. */
function compareUnshared(owner: Fields, other: Fields, key: PropertyKey, isStrict: boolean): Verdict {
  const value = owner[key];
  if (hasOwn(other, key) || isAsymmetric(value)) return undefined;
  if (isStrict || value !== undefined) return false;
  return other[key] === undefined ? true : undefined;
}

function compareFields(a: Fields, b: Fields, isStrict: boolean, depth: number): Verdict {
  const aKeys = keysOf(a);
  let sharedKeys = 0;
  for (let i = 0; i < aKeys.length; i++) {
    const key = aKeys[i] as PropertyKey;
    const isShared = isEnumerable(b, key);
    if (isShared) sharedKeys++;
    const verdict = isShared ? compare(a[key], b[key], isStrict, depth + 1) : compareUnshared(a, b, key, isStrict);
    if (verdict !== true) return verdict;
  }
  const bKeys = keysOf(b);
  for (let i = 0; i < bKeys.length && bKeys.length > sharedKeys; i++) {
    const key = bKeys[i] as PropertyKey;
    const verdict = isEnumerable(a, key) || compareUnshared(b, a, key, isStrict);
    if (verdict !== true) return verdict;
  }
  return true;
}

function compare(a: unknown, b: unknown, isStrict: boolean, depth: number): Verdict {
  if (isSame(a, b)) return true;
  if (isAsymmetric(a) || isAsymmetric(b)) return undefined;
  if (!isObject(a) || !isObject(b)) return false;
  if (depth > MAX_DEPTH || closesCycle(a, b, depth) || !isOrdinary(a) || !isOrdinary(b)) return undefined;
  if (isArray(a) !== isArray(b)) return false;
  if (isArray(a)) {
    if (isStrict && a.length !== b['length']) return false;
  } else if (isStrict && a.constructor !== b.constructor) {
    return undefined;
  }
  open[depth * 2] = a;
  open[depth * 2 + 1] = b;
  return compareFields(a, b, isStrict, depth);
}

export function areEqual(a: unknown, b: unknown, isStrict: boolean): Verdict {
  // A getter may assert in the middle of a comparison.
  const outer = open;
  open = list();
  try {
    return compare(a, b, isStrict, 0);
  } finally {
    open = outer;
  }
}
