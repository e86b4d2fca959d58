// Gives a VM that stands in for the pinned one the built-ins of that one: no fewer, and no more.

import { defineLazyGlobal } from '../host/lazy-global';
import type { VmInfo } from '../program';
import { define, defineMethod, type Methods } from './define';

type Globals = typeof import('./globals');
type Groups = typeof import('./methods');

/** The built-ins that came with one step of Hermes's history. */
interface Step {
  readonly globals: readonly string[];
  readonly methods: readonly (readonly [owner: object, group: keyof Groups, arities: Arities])[];
}

type Arities = Readonly<Record<string, number>>;

const REACT_NATIVE_0_73: Step = {
  globals: ['AggregateError', 'WeakRef'],
  methods: [
    [Array.prototype, 'array', { at: 1 }],
    [Object.getPrototypeOf(Int8Array.prototype) as object, 'array', { at: 1 }],
    [String.prototype, 'string', { at: 1 }],
    [Promise, 'promise', { allSettled: 1, any: 1 }],
  ],
};

const REACT_NATIVE_0_74: Step = {
  globals: ['TextEncoder', 'atob', 'btoa'],
  methods: [[Array.prototype, 'array', { toReversed: 0, toSpliced: 2, with: 2 }]],
};

const FIRST_V1: Step = {
  globals: [],
  methods: [
    [Promise, 'promise', { try: 1, withResolvers: 0 }],
    [String.prototype, 'string', { isWellFormed: 0, toWellFormed: 0 }],
    [Error, 'error', { isError: 1 }],
    [Set.prototype, 'set', { difference: 1, intersection: 1, symmetricDifference: 1, union: 1 }],
    [Set.prototype, 'set', { isDisjointFrom: 1, isSubsetOf: 1, isSupersetOf: 1 }],
  ],
};

const FIRST_V1_BRANCH = 250829098;

function supply({ globals, methods }: Step): void {
  globals.forEach((name) => {
    if (name in globalThis) return;
    defineLazyGlobal(name, () => (require('./globals') as Globals)[name as keyof Globals]);
  });
  methods.forEach(([owner, group, arities]) => {
    const load = (): Methods => (require('./methods') as Groups)[group];
    for (const name in arities)
      if (!Reflect.has(owner, name)) defineMethod(owner, name, arities[name]!, load);
  });
}

function remove(owner: object, names: readonly string[]): void {
  names.forEach((name) => Reflect.deleteProperty(owner, name));
}

function withhold({ globals, methods }: Step): void {
  remove(globalThis, globals);
  methods.forEach(([owner, , arities]) => remove(owner, Object.keys(arities)));
}

function withholdLaterThanFirstV1(): void {
  remove(globalThis, ['Iterator', 'TextDecoder']);
  remove(Object, ['groupBy']);
  remove(Map, ['groupBy']);
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;
  remove(iterators, Object.getOwnPropertyNames(iterators));
}

/** With no pin, a project gets at least what V1 has, since React Native ships that today. */
export function matchBuiltIns({ release, pinnedRelease: pin }: VmInfo): void {
  if (pin === release) return;
  // Jest's own packages need this step, so every pin gets it.
  supply(REACT_NATIVE_0_73);
  const isBefore074 = pin !== null && /RNv0\.(6\d|7[0-3])\b/.test(pin);
  (isBefore074 ? withhold : supply)(REACT_NATIVE_0_74);

  const major = pin === null ? Infinity : Number.parseInt(pin, 10);
  (major < FIRST_V1_BRANCH ? withhold : supply)(FIRST_V1);
  if (major >= FIRST_V1_BRANCH && !Reflect.has(Symbol, 'asyncIterator')) {
    define(Symbol, 'asyncIterator', Symbol('Symbol.asyncIterator'));
  }
  if (major <= FIRST_V1_BRANCH) withholdLaterThanFirstV1();
}
