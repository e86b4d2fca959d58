// Joins the registry to the `jest` object and to the modules that the framework answers.

import { expect } from '../expect/index';
import { createJestFactory } from '../jest/index';
import type { Program } from '../program';
import { testApi } from '../runner/api';
import { snapshotPackage } from '../snapshots/index';
import { createModuleRegistry, type Registry } from './registry';
import type { Caller } from './resolver';

type Vitest = typeof import('../vitest/index');

const loadVitest = (): Vitest => require('../vitest/index') as Vitest;

let running: Registry;

/** For the framework's modules that load the project's, as `createRequire` does. */
export function runningRegistry(): Registry {
  return running;
}

/** For Vitest's `globals` option. */
export function installVitestGlobals({ settings }: Program, registry: Registry): void {
  const createJest = createJestFactory(settings, registry);
  function create(): Record<string, unknown> {
    const caller = registry.entry();
    return loadVitest().createVitest(settings.config, registry, caller, createJest(caller));
  }
  Object.assign(globalThis, create());
  // Its specifiers resolve from the setup or test file that is running.
  const get = (): unknown => create()['vi'];
  for (const name of ['vi', 'vitest']) Object.defineProperty(globalThis, name, { get, configurable: true });
}

export function createRegistry(program: Program): Registry {
  const { config } = program.settings;
  const injectsJest = config.injectGlobals && config.dialect !== 'vitest';

  function provided(caller: Caller, specifier: string): unknown {
    switch (specifier) {
      case '@jest/globals':
        return { ...testApi, expect, jest: createJest(caller) };
      case 'jest-snapshot':
        return snapshotPackage;
      case 'vitest':
        return loadVitest().createVitest(config, registry, caller, createJest(caller));
      default:
        return undefined;
    }
  }

  const registry = createModuleRegistry(program, {
    // The parameter would otherwise hide a global that a setup file made.
    jest: (caller) => (injectsJest ? createJest(caller) : (globalThis as { jest?: unknown }).jest),
    provided,
  });
  const createJest = createJestFactory(program.settings, registry);
  running = registry;
  return registry;
}
