// Gives a VM that stands in for the pinned one the built-ins of that one: no fewer, and no more.

import { defineLazyGlobal } from '../realm/lazy-global';
import type { VmInfo } from '../wire';
import { define, defineMethod, type Methods } from './define';
import { FIRST_V1, REACT_NATIVE_0_74, SECOND_V1, shipsAtLeast, V1_WITH_PROMISE_TRY } from './release';

type Globals = typeof import('./globals');
type Groups = typeof import('./methods');
type Iterators = typeof import('./iterators');
type Text = typeof import('../node/internal/web/text');
type Arities = Readonly<Record<string, number>>;

/** The built-ins that came with one release of Hermes. */
interface Step {
  readonly since: string;
  readonly globals: Readonly<Record<string, () => unknown>>;
  readonly methods: readonly (readonly [owner: object, load: () => Methods, arities: Arities])[];
}

const requireOnDemand = (name: string): unknown => require(name);
const globals = (): Globals => require('./globals') as Globals;
const iterators = (): Iterators => require('./iterators') as Iterators;
const group = (name: keyof Groups) => (): Methods => (require('./methods') as Groups)[name];

const typedArrayPrototype = Object.getPrototypeOf(Int8Array.prototype) as object;
const iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;

const STEPS: readonly Step[] = [
  {
    // These came with React Native 0.71 and 0.72. Jest's own packages need them on every pin.
    since: '0',
    globals: { AggregateError: () => globals().AggregateError },
    methods: [
      [Array.prototype, group('array'), { at: 1 }],
      [typedArrayPrototype, group('array'), { at: 1 }],
      [String.prototype, group('string'), { at: 1 }],
      [Promise, group('promise'), { allSettled: 1, any: 1 }],
    ],
  },
  {
    since: REACT_NATIVE_0_74,
    globals: {
      TextEncoder: () => globals().TextEncoder,
      atob: () => globals().atob,
      btoa: () => globals().btoa,
    },
    methods: [[Array.prototype, group('array'), { toReversed: 0, toSpliced: 2, with: 2 }]],
  },
  {
    since: FIRST_V1,
    globals: {},
    methods: [
      [String.prototype, group('string'), { isWellFormed: 0, toWellFormed: 0 }],
      [Error, group('error'), { isError: 1 }],
      [Set.prototype, group('set'), { difference: 1, intersection: 1, symmetricDifference: 1 }],
      [Set.prototype, group('set'), { isDisjointFrom: 1, isSubsetOf: 1, isSupersetOf: 1, union: 1 }],
    ],
  },
  {
    since: V1_WITH_PROMISE_TRY,
    globals: {},
    methods: [[Promise, group('promise'), { try: 1, withResolvers: 0 }]],
  },
  {
    since: SECOND_V1,
    globals: {
      FinalizationRegistry: () => globals().FinalizationRegistry,
      Iterator: () => iterators().Iterator,
      TextDecoder: () => (requireOnDemand('../node/internal/web/text') as Text).TextDecoder,
    },
    methods: [
      [Object, group('object'), { groupBy: 2 }],
      [Map, group('map'), { groupBy: 2 }],
      [iteratorPrototype, () => iterators().helpers, { drop: 1, filter: 1, flatMap: 1, map: 1, take: 1 }],
      [iteratorPrototype, () => iterators().helpers, { every: 1, find: 1, forEach: 1, some: 1 }],
      [iteratorPrototype, () => iterators().helpers, { reduce: 1, toArray: 0 }],
    ],
  },
];

function supply(step: Step): void {
  for (const name in step.globals) {
    if (!(name in globalThis)) defineLazyGlobal(name, step.globals[name]!);
  }
  step.methods.forEach(([owner, load, arities]) => {
    for (const name in arities) {
      if (!Reflect.has(owner, name)) defineMethod(owner, name, arities[name]!, load);
    }
  });
}

function withhold(step: Step): void {
  for (const name in step.globals) Reflect.deleteProperty(globalThis, name);
  step.methods.forEach(([owner, , arities]) => {
    for (const name in arities) Reflect.deleteProperty(owner, name);
  });
}

export function matchBuiltIns(vm: VmInfo): void {
  if (vm.pinnedRelease === vm.release) return;
  const hasPin = vm.pinnedRelease !== null;
  STEPS.forEach((step) => {
    if (shipsAtLeast(vm, step.since)) supply(step);
    else if (hasPin) withhold(step);
  });
  if (shipsAtLeast(vm, FIRST_V1) && !Reflect.has(Symbol, 'asyncIterator')) {
    define(Symbol, 'asyncIterator', Symbol('Symbol.asyncIterator'));
  }
  // Argus has no version of these to supply.
  if (hasPin && !shipsAtLeast(vm, SECOND_V1)) {
    Reflect.deleteProperty(Math, 'sumPrecise');
    Reflect.deleteProperty(ArrayBuffer.prototype, 'detached');
  }
}
