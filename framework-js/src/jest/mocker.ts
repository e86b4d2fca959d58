// Jest's mock functions, loaded when the first one is made.

import type { ModuleMocker } from 'jest-mock';

import { withPristineBuiltins } from '../channel/pristine';

type Callable = (...args: unknown[]) => unknown;

const apply = Reflect.apply;
const defineProperty = Object.defineProperty;
let instance: ModuleMocker | undefined;

/** The package names an automock by compiling a function, which costs over 1 ms each on V1. */
function createNamedFunction(metadata: { name?: string }, implementation: Callable): Callable {
  if (!metadata.name) return implementation;
  function named(this: unknown, ...args: unknown[]): unknown {
    return apply(implementation, this, args);
  }
  return defineProperty(named, 'name', { value: metadata.name, configurable: true });
}

export function mocker(): ModuleMocker {
  instance ??= withPristineBuiltins(() => {
    const jestMock = require('jest-mock') as typeof import('jest-mock');
    const created = new jestMock.ModuleMocker(globalThis);
    return defineProperty(created, '_createMockFunction', { value: createNamedFunction });
  });
  return instance;
}

/** Undefined while there is no mock to clear, reset or restore. */
export function loadedMocker(): ModuleMocker | undefined {
  return instance;
}
