// Supplies the built-ins that the pinned VM has and an older one lacks.

import type { VmInfo } from '../program';
import { defineLazily, supply } from './define';

declare const require: (specifier: string) => unknown;

type Globals = typeof import('./globals');
type Methods = typeof import('./methods');
type Method = (this: never, ...values: never[]) => unknown;

const globals = (): Globals => require('./globals') as Globals;
const methods = (): Methods => require('./methods') as Methods;

/** Each method costs one closure at start-up. Its code is loaded by its first call. */
function supplyMethods(target: object, group: keyof Methods, arities: Record<string, number>): void {
  for (const name in arities) {
    const method = function (this: unknown, ...values: unknown[]): unknown {
      return apply((methods()[group] as Record<string, Method>)[name]!, this, values);
    };
    Object.defineProperties(method, { name: { value: name }, length: { value: arities[name] } });
    supply(target, { [name]: method });
  }
}

const { apply } = Reflect;

function supplyGlobals(names: readonly (keyof Globals)[]): void {
  for (const name of names) {
    if (!(name in globalThis)) defineLazily(globalThis, name, () => globals()[name]);
  }
}

/** With no pin, a project gets what the engine that React Native ships today has. */
export function standIn({ pinnedRelease }: VmInfo): void {
  // Jest's own packages use these, so they are there whatever the pin.
  supplyMethods(Array.prototype, 'array', { at: 1 });
  supplyMethods(Object.getPrototypeOf(Int8Array.prototype) as object, 'array', { at: 1 });
  supplyMethods(String.prototype, 'string', { at: 1 });
  supplyMethods(Promise, 'promise', { allSettled: 1, any: 1 });
  supplyGlobals(['AggregateError', 'WeakRef']);
  if (pinnedRelease !== null && /RNv0\.(6\d|7[0-3])\b/.test(pinnedRelease)) return;

  supplyMethods(Array.prototype, 'array', { toReversed: 0, toSpliced: 2, with: 2 });
  supplyGlobals(['TextEncoder', 'atob', 'btoa']);
  if (pinnedRelease !== null && !/^\d{9}\./.test(pinnedRelease)) return;

  supplyMethods(Promise, 'promise', { try: 1, withResolvers: 0 });
  supplyMethods(String.prototype, 'string', { isWellFormed: 0, toWellFormed: 0 });
  supplyMethods(Error, 'error', { isError: 1 });
  supplyMethods(Set.prototype, 'set', {
    difference: 1,
    intersection: 1,
    isDisjointFrom: 1,
    isSubsetOf: 1,
    isSupersetOf: 1,
    symmetricDifference: 1,
    union: 1,
  });
  supply(Symbol, { asyncIterator: Symbol.for('Symbol.asyncIterator') });
}
