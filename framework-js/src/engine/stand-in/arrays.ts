// Hermes 0.12 allows 128 nested calls through native code, so a walk of a deep tree overflows in
// `map` or `forEach`. Later releases allow thousands. These versions call back from JavaScript.
//
// Each leaves an unusual call, such as one with a `this` for the callback, to the native method.

import { define } from '../define';

type List = unknown[];
type Callback = (value: unknown, index: number, list: List) => unknown;
type Reducer = (total: unknown, value: unknown, index: number, list: List) => unknown;

const { apply } = Reflect;
const RealArray = Array;
const { isArray } = Array;
const { every, filter, find, findIndex, flatMap, forEach, map, reduce, some } = Array.prototype;

function isUnusual(list: unknown, callback: unknown, argumentCount: number): boolean {
  return argumentCount !== 1 || typeof callback !== 'function' || !isArray(list);
}

// Testing for a hole is slow, so each loop does it only for a value that is undefined.
const methods = {
  every(this: List, callback: Callback): boolean {
    if (isUnusual(this, callback, arguments.length)) return apply(every, this, arguments);
    for (let i = 0, length = this.length; i < length; i++) {
      const value = this[i];
      if ((value !== undefined || i in this) && !callback(value, i, this)) return false;
    }
    return true;
  },
  filter(this: List, callback: Callback): List {
    if (isUnusual(this, callback, arguments.length)) return apply(filter, this, arguments);
    const kept: List = [];
    for (let i = 0, count = 0, length = this.length; i < length; i++) {
      const value = this[i];
      if ((value !== undefined || i in this) && callback(value, i, this)) kept[count++] = value;
    }
    return kept;
  },
  find(this: List, callback: Callback): unknown {
    if (isUnusual(this, callback, arguments.length)) return apply(find, this, arguments);
    for (let i = 0, length = this.length; i < length; i++) {
      const value = this[i];
      if (callback(value, i, this)) return value;
    }
    return undefined;
  },
  findIndex(this: List, callback: Callback): number {
    if (isUnusual(this, callback, arguments.length)) return apply(findIndex, this, arguments);
    for (let i = 0, length = this.length; i < length; i++) {
      if (callback(this[i], i, this)) return i;
    }
    return -1;
  },
  flatMap(this: List, callback: Callback): List {
    if (isUnusual(this, callback, arguments.length)) return apply(flatMap, this, arguments);
    const results: List = [];
    for (let i = 0, count = 0, length = this.length; i < length; i++) {
      const value = this[i];
      if (value === undefined && !(i in this)) continue;
      const result = callback(value, i, this);
      const parts = isArray(result) ? result : [result];
      for (let j = 0; j < parts.length; j++) {
        if (j in parts) results[count++] = parts[j];
      }
    }
    return results;
  },
  forEach(this: List, callback: Callback): void {
    if (isUnusual(this, callback, arguments.length)) return apply(forEach, this, arguments);
    for (let i = 0, length = this.length; i < length; i++) {
      const value = this[i];
      if (value !== undefined || i in this) callback(value, i, this);
    }
  },
  map(this: List, callback: Callback): List {
    if (isUnusual(this, callback, arguments.length)) return apply(map, this, arguments);
    const length = this.length;
    const results: List = new RealArray(length);
    for (let i = 0; i < length; i++) {
      const value = this[i];
      if (value !== undefined || i in this) results[i] = callback(value, i, this);
    }
    return results;
  },
  reduce(this: List, callback: Reducer): unknown {
    const hasInitial = arguments.length > 1;
    if (isUnusual(this, callback, 1) || !(hasInitial || 0 in this)) {
      return apply(reduce, this, arguments);
    }
    let total: unknown = hasInitial ? arguments[1] : this[0];
    for (let i = hasInitial ? 0 : 1, length = this.length; i < length; i++) {
      const value = this[i];
      if (value !== undefined || i in this) total = callback(total, value, i, this);
    }
    return total;
  },
  some(this: List, callback: Callback): boolean {
    if (isUnusual(this, callback, arguments.length)) return apply(some, this, arguments);
    for (let i = 0, length = this.length; i < length; i++) {
      const value = this[i];
      if ((value !== undefined || i in this) && callback(value, i, this)) return true;
    }
    return false;
  },
};

export function allowDeepRecursion(): void {
  for (const name in methods) define(Array.prototype, name, methods[name as keyof typeof methods]);
}
