// `Iterator` and its helpers, as ECMAScript defines them.

import { define } from './define';

type Source = globalThis.Iterator<unknown>;
type Callback = (value: unknown, index: number) => unknown;

const iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;

/** A `for` loop over this closes `source` when it ends early, as the helpers must. */
function iterable(source: Source): Iterable<unknown> {
  return { [Symbol.iterator]: () => source };
}

function iteratorOf(value: unknown): Source {
  const open = (value as Partial<Iterable<unknown>>)[Symbol.iterator];
  return open === undefined ? (value as Source) : open.call(value);
}

function checkCallback(callback: unknown): void {
  if (typeof callback !== 'function') throw new TypeError('The callback is not a function');
}

function toCount(limit: unknown): number {
  const count = Math.trunc(Number(limit));
  if (Number.isNaN(count) || count < 0) throw new RangeError('The limit must not be negative');
  return count;
}

/** Yields all that `expand` gives for each value. */
function* flatten(source: Source, expand: (value: unknown, index: number) => Iterable<unknown>): Generator {
  let index = 0;
  for (const value of iterable(source)) yield* expand(value, index++);
}

function* take(source: Source, count: number): Generator {
  if (count === 0) {
    source.return?.();
    return;
  }
  let taken = 0;
  for (const value of iterable(source)) {
    yield value;
    if (++taken === count) return;
  }
}

function search(source: Source, matches: Callback): { value: unknown } | undefined {
  let index = 0;
  for (const value of iterable(source)) {
    if (matches(value, index++)) return { value };
  }
  return undefined;
}

export const helpers = {
  drop(this: Source, limit: unknown): Source {
    const count = toCount(limit);
    return flatten(this, (value, index) => (index < count ? [] : [value]));
  },
  every(this: Source, callback: Callback): boolean {
    checkCallback(callback);
    return search(this, (value, index) => !callback(value, index)) === undefined;
  },
  filter(this: Source, callback: Callback): Source {
    checkCallback(callback);
    return flatten(this, (value, index) => (callback(value, index) ? [value] : []));
  },
  find(this: Source, callback: Callback): unknown {
    checkCallback(callback);
    return search(this, callback)?.value;
  },
  flatMap(this: Source, callback: Callback): Source {
    checkCallback(callback);
    return flatten(this, (value, index) => {
      const inner = callback(value, index);
      if (Object(inner) !== inner) throw new TypeError('The callback must return an object');
      return iterable(iteratorOf(inner));
    });
  },
  forEach(this: Source, callback: Callback): void {
    checkCallback(callback);
    let index = 0;
    for (const value of iterable(this)) callback(value, index++);
  },
  map(this: Source, callback: Callback): Source {
    checkCallback(callback);
    return flatten(this, (value, index) => [callback(value, index)]);
  },
  reduce(
    this: Source,
    callback: (total: unknown, value: unknown, index: number) => unknown,
    ...initial: unknown[]
  ): unknown {
    checkCallback(callback);
    let hasTotal = initial.length > 0;
    let total = initial[0];
    let index = 0;
    for (const value of iterable(this)) {
      total = hasTotal ? callback(total, value, index) : value;
      hasTotal = true;
      index++;
    }
    if (!hasTotal) throw new TypeError('Reduce of an empty iterator with no initial value');
    return total;
  },
  some(this: Source, callback: Callback): boolean {
    checkCallback(callback);
    return search(this, callback) !== undefined;
  },
  take(this: Source, limit: unknown): Source {
    return take(this, toCount(limit));
  },
  toArray(this: Source): unknown[] {
    return [...iterable(this)];
  },
};

export function Iterator(): void {
  if (new.target === undefined || new.target === Iterator) {
    throw new TypeError('Iterator is an abstract class');
  }
}
Iterator.prototype = iteratorPrototype;

define(Iterator, 'from', function from(value: unknown): Source {
  const source = iteratorOf(value);
  return iteratorPrototype.isPrototypeOf(source) ? source : take(source, Infinity);
});
