// The methods that Hermes gained after 0.12, as ECMAScript defines them.

function toInteger(value: unknown): number {
  return Math.trunc(+(value as number)) || 0;
}

function present<T>(receiver: T): T {
  if (receiver === null || receiver === undefined) {
    throw new TypeError(`Cannot convert ${String(receiver)} value to object`);
  }
  return receiver;
}

/** By index, so that holes become `undefined` and a replaced iterator changes nothing. */
function copy(list: ArrayLike<unknown>): unknown[] {
  return Array.from({ length: present(list).length }, (_, index) => list[index]);
}

function at(list: ArrayLike<unknown>, index: unknown): unknown {
  const relative = toInteger(index);
  const position = relative < 0 ? list.length + relative : relative;
  return position >= 0 && position < list.length ? list[position] : undefined;
}

export const array = {
  at(this: ArrayLike<unknown>, index: unknown): unknown {
    return at(present(this), index);
  },
  toReversed(this: ArrayLike<unknown>): unknown[] {
    const result = copy(this);
    result.reverse();
    return result;
  },
  toSpliced(this: ArrayLike<unknown>, ...change: [number, number]): unknown[] {
    const result = copy(this);
    result.splice(...change);
    return result;
  },
  with(this: ArrayLike<unknown>, index: unknown, value: unknown): unknown[] {
    const result = copy(this);
    const relative = toInteger(index);
    const position = relative < 0 ? result.length + relative : relative;
    if (position < 0 || position >= result.length) throw new RangeError('invalid index');
    result[position] = value;
    return result;
  },
};

const LONE_SURROGATE = /[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/g;

export const string = {
  at(this: unknown, index: unknown): unknown {
    return at(String(present(this)), index);
  },
  isWellFormed(this: unknown): boolean {
    return String(present(this)).search(LONE_SURROGATE) < 0;
  },
  toWellFormed(this: unknown): string {
    return String(present(this)).replace(LONE_SURROGATE, '\ufffd');
  },
};

export const error = {
  isError(value: unknown): boolean {
    return Object.prototype.toString.call(value) === '[object Error]';
  },
};

type KeyOf = (item: unknown, index: number) => unknown;

function groupBy(items: Iterable<unknown>, keyOf: KeyOf): Map<unknown, unknown[]> {
  if (typeof keyOf !== 'function') throw new TypeError('groupBy() requires a callable argument');
  const groups = new Map<unknown, unknown[]>();
  let index = 0;
  for (const item of items) {
    const key = keyOf(item, index++);
    const members = groups.get(key);
    if (members === undefined) groups.set(key, [item]);
    else members.push(item);
  }
  return groups;
}

export const map = { groupBy };

export const object = {
  groupBy(items: Iterable<unknown>, keyOf: KeyOf): object {
    const propertyOf: KeyOf = (item, index) => {
      const key = keyOf(item, index);
      return typeof key === 'symbol' ? key : String(key);
    };
    return Object.setPrototypeOf(Object.fromEntries(groupBy(items, propertyOf)), null) as object;
  },
};

export const promise = {
  allSettled(values: Iterable<unknown>): Promise<unknown> {
    const settle = (item: unknown): Promise<unknown> =>
      Promise.resolve(item).then(
        (value) => ({ status: 'fulfilled', value }),
        (reason: unknown) => ({ status: 'rejected', reason }),
      );
    try {
      return Promise.all([...values].map(settle));
    } catch (failure) {
      return Promise.reject(failure);
    }
  },
  any(values: Iterable<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const reasons = [...values].map((item) => Promise.resolve(item).then(resolve, (why: unknown) => why));
      void Promise.all(reasons).then((all) => reject(new AggregateError(all, 'All promises were rejected')));
    });
  },
  try(callback: (...values: unknown[]) => unknown, ...values: unknown[]): Promise<unknown> {
    return new Promise((resolve) => resolve(callback(...values)));
  },
  withResolvers(): unknown {
    let resolve: unknown;
    let reject: unknown;
    const pending = new Promise((onValue, onReason) => {
      resolve = onValue;
      reject = onReason;
    });
    return { promise: pending, resolve, reject };
  },
};

interface SetLike {
  readonly size: number;
  has(value: unknown): boolean;
  keys(): Iterator<unknown>;
}

function checked(other: SetLike): SetLike {
  const isSetLike = typeof other.has === 'function' && typeof other.keys === 'function';
  if (!isSetLike || Number.isNaN(Number(other.size))) throw new TypeError('The argument is not set-like');
  return other;
}

function keysOf(other: SetLike): unknown[] {
  return Array.from({ [Symbol.iterator]: () => checked(other).keys() });
}

function shared(own: Set<unknown>, other: SetLike): unknown[] {
  // The smaller of the two gives the order.
  return own.size <= checked(other).size
    ? [...own].filter((value) => other.has(value))
    : keysOf(other).filter((value) => own.has(value));
}

export const set = {
  difference(this: Set<unknown>, other: SetLike): Set<unknown> {
    const result = new Set(this);
    for (const value of shared(this, other)) result.delete(value);
    return result;
  },
  intersection(this: Set<unknown>, other: SetLike): Set<unknown> {
    return new Set(shared(this, other));
  },
  isDisjointFrom(this: Set<unknown>, other: SetLike): boolean {
    return shared(this, other).length === 0;
  },
  isSubsetOf(this: Set<unknown>, other: SetLike): boolean {
    return this.size <= checked(other).size && [...this].every((value) => other.has(value));
  },
  isSupersetOf(this: Set<unknown>, other: SetLike): boolean {
    return this.size >= checked(other).size && keysOf(other).every((value) => this.has(value));
  },
  symmetricDifference(this: Set<unknown>, other: SetLike): Set<unknown> {
    const result = new Set(this);
    for (const value of keysOf(other)) {
      if (this.has(value)) result.delete(value);
      else result.add(value);
    }
    return result;
  },
  union(this: Set<unknown>, other: SetLike): Set<unknown> {
    return new Set([...this, ...keysOf(other)]);
  },
};
