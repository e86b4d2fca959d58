// Lends a tool's package the methods that Node has and the app's Hermes lacks. No prototype gains
// them, so the app still lacks them.

import type { Methods } from './define';
import { array, error, map, object, promise, set, string } from './methods';

const laterArray = {
  toSorted(this: ArrayLike<unknown>, compare?: (left: unknown, right: unknown) => number): unknown[] {
    // oxlint-disable-next-line no-array-sort -- this is `toSorted`
    return Array.from(this).sort(compare);
  },
};

const arrayClass = {
  async fromAsync(items: AsyncIterable<unknown>, change?: (item: unknown, index: number) => unknown): Promise<unknown> {
    const result: unknown[] = [];
    for await (const item of items) result.push(change === undefined ? item : await change(item, result.length));
    return result;
  },
};

const OWNERS: readonly (readonly [owner: object, methods: Methods])[] = [
  [Array, arrayClass],
  [Array.prototype, { ...array, ...laterArray }],
  [Error, error],
  [Map, map],
  [Object, object],
  [Promise, promise],
  [Set.prototype, set],
  [String.prototype, string],
];

/** What to call the method `name` on: `receiver`, unless that is a built-in which lacks the method. */
export function lend(receiver: unknown, name: string): unknown {
  const boxed = Object(receiver) as object;
  const isOwner = (owner: object): boolean => owner === boxed || Object.prototype.isPrototypeOf.call(owner, boxed);
  const method = OWNERS.find(([owner, methods]) => name in methods && isOwner(owner))?.[1][name];
  return method === undefined || name in boxed ? receiver : { [name]: method.bind(receiver as never) };
}
