// Loads Vitest's matchers and Chai, and joins them to the state that the runner reads.

import type * as VitestExpect from '@vitest/expect';

import { withPristineBuiltins } from '../channel/pristine';
import { shared } from '../expect/state';

/** The state of each `expect` function. Vitest finds this map through a global symbol. */
export const states = new WeakMap<object, object>();

/** Vitest lists its matchers where Jest keeps its own, and a file may use both. */
export function apartFromJest<T>(action: () => T): T {
  const jestMatchers = shared.matchers;
  shared.matchers = {};
  try {
    return action();
  } finally {
    shared.matchers = jestMatchers;
  }
}

/** Chai announces each plugin as a DOM event. Hermes has no such classes, and tests must see none. */
function withSilentEvents<T>(action: () => T): T {
  const standIns = {
    Event: function Event(): void {},
    EventTarget: class {
      dispatchEvent(): void {}
    },
  };
  const originals = new Map<string, PropertyDescriptor | undefined>();
  for (const [name, value] of Object.entries(standIns)) {
    originals.set(name, Object.getOwnPropertyDescriptor(globalThis, name));
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
  try {
    return action();
  } finally {
    originals.forEach((descriptor, name) => {
      if (descriptor === undefined) Reflect.deleteProperty(globalThis, name);
      else Object.defineProperty(globalThis, name, descriptor);
    });
  }
}

function load(): typeof VitestExpect {
  // Without these the package would try to replace the state that it shares with Jest.
  Object.defineProperty(globalThis, Symbol.for('matchers-object'), { value: states });
  Object.defineProperty(globalThis, Symbol.for('asymmetric-matchers-object'), { value: {} });
  const loaded = withSilentEvents(() => require('@vitest/expect') as typeof VitestExpect);
  loaded.chai.use(loaded.JestExtend);
  loaded.chai.use(loaded.JestChaiExpect);
  loaded.chai.use(loaded.JestAsymmetricMatchers);
  return loaded;
}

export const vitestExpect = withPristineBuiltins(() => apartFromJest(load));
export const chai = vitestExpect.chai;
