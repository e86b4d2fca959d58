// Loads the project's modules and their mocks, with Jest's meaning.

import { mocker } from '../jest/mocker';
import type { Links, Program, Slot } from '../program';
import { awaitTopLevel } from '../runner/state';
import { isNodeBuiltin } from './builtins';
import { createMockPolicy, type MockPolicy } from './mock-policy';
import { filenameOf, folderOf } from './paths';
import { createResolver, NO_MOCK, notFound } from './resolver';
import type { Caller, ModuleId, Target } from './resolver';

type MockListener = (path: string, mock: unknown) => unknown;

interface Instances {
  readonly modules: Map<Slot, { exports: unknown }>;
  readonly mocks: Map<ModuleId, unknown>;
}

export interface MockOptions {
  readonly factory?: (() => unknown) | undefined;
  readonly virtual?: boolean | undefined;
}

export interface Registry {
  readonly policy: MockPolicy;
  /** Loads a setup file, a serializer or the test file. */
  load(slot: Slot): unknown;
  /** The setup or test file that was loaded last. */
  entry(): Caller;
  /** The identity of a module that exists, is mocked or is Node's. */
  identify(caller: Caller, specifier: string): ModuleId;
  require(caller: Caller, specifier: string): unknown;
  requireActual(caller: Caller, specifier: string): unknown;
  requireMock(caller: Caller, specifier: string): unknown;
  generateMock(caller: Caller, specifier: string): unknown;
  mock(caller: Caller, specifier: string, options: MockOptions): void;
  /** Makes the next request build the mock again. */
  forgetMock(caller: Caller, specifier: string): void;
  onGenerateMock(listener: MockListener): void;
  reset(): void;
  /** Gives later requests fresh modules, until the returned function is called. */
  isolate(api: string): () => void;
}

/** What the framework gives to each module. */
export interface Facades {
  /** The module's `jest` variable. */
  jest(caller: Caller): unknown;
  /** A module that the framework answers by name, or undefined. */
  provided(caller: Caller, specifier: string): unknown;
}

const apply = Reflect.apply;
const createInstances = (): Instances => ({ modules: new Map(), mocks: new Map() });

function refuseTopLevelAwait(this: { filename: string }): never {
  throw new Error(
    `${this.filename} uses await outside a function. Hermes and Metro do not support that, and ` +
      'Argus allows it only in a test file or a setup file. Move it into an async function.',
  );
}

export function createModuleRegistry(program: Program, facades: Facades): Registry {
  const resolver = createResolver(program);
  const policy = createMockPolicy(program);
  const { explicit } = policy;
  const factories = new Map<ModuleId, () => unknown>();
  // Only the link of the module that calls `jest.mock` knows the mock beside the target.
  const manualMocks = new Map<ModuleId, Slot>();
  const virtuals = new Set<ModuleId>();
  const shapes = new Map<Slot, unknown>();
  const listeners: MockListener[] = [];
  // Jest ignores changes to `require.cache`.
  const cache: unknown = Object.create(null);
  let shared = createInstances();
  let current = shared;
  let main: unknown;
  let entry: Slot | undefined;

  function callerOf(slot: Slot): Caller {
    const [name, links] = program.definition(slot);
    return { slot, name, folder: folderOf(filenameOf(name)), links };
  }

  function execute(slot: Slot, into: Instances['modules'] | undefined): unknown {
    const definition = program.definition(slot);
    const name = definition[0];
    if (name.startsWith('argus:')) {
      const exports = program.requireInternal(slot);
      into?.set(slot, { exports });
      return exports;
    }
    const filename = filenameOf(name);
    const folder = folderOf(filename);
    const caller: Caller = { slot, name, folder, links: definition[1] };
    const require = (specifier: string): unknown => requireFrom(caller, specifier);
    const module = {
      exports: {},
      id: filename,
      filename,
      path: folder,
      loaded: false,
      require,
      awaitTopLevel: slot === entry ? awaitTopLevel : refuseTopLevelAwait,
    };
    if (slot === program.entries.test) main = module;
    require.resolve = (specifier: string): string => resolvePath(caller, specifier);
    require.cache = cache;
    require.main = main;
    into?.set(slot, module);
    let hasLoaded = false;
    try {
      const { exports } = module;
      apply(definition[2], exports, [module, exports, require, filename, folder, facades.jest(caller)]);
      hasLoaded = true;
    } finally {
      if (!hasLoaded) into?.delete(slot);
    }
    module.loaded = true;
    return module.exports;
  }

  function load(slot: Slot): unknown {
    const known = current.modules.get(slot);
    return known === undefined ? execute(slot, current.modules) : known.exports;
  }

  /** The slot of a link that has no manual mock, or -1. */
  function plainSlot(links: Links, specifier: string): Slot {
    for (let i = 0; i < links.length; i += 3) {
      if (links[i] !== specifier) continue;
      const slot = links[i + 1];
      return typeof slot === 'number' && links[i + 2] === NO_MOCK ? slot : -1;
    }
    return -1;
  }

  function requireFrom(caller: Caller, specifier: string): unknown {
    // Nearly every request ends here, without an allocation.
    const slot = plainSlot(caller.links, specifier);
    if (slot !== -1 && !policy.automock && explicit.get(slot) !== true) return load(slot);

    const target = resolver.resolve(caller, specifier);
    const { id } = target;
    const choice = explicit.get(id);
    if (choice ?? (policy.automock && typeof id === 'number' && policy.isAutomocked(caller, id))) {
      return mockOf(target);
    }
    const usesRootMock =
      choice === undefined &&
      target.manualMock !== caller.slot &&
      resolver.hasRootMock(specifier, target);
    return usesRootMock ? load(target.manualMock) : actualOf(caller, specifier, target);
  }

  function actualOf(caller: Caller, specifier: string, target: Target): unknown {
    if (typeof target.id === 'number') return load(target.id);
    const provided = facades.provided(caller, specifier);
    if (provided === undefined) throw notFound(target);
    return provided;
  }

  function mockOf(target: Target): unknown {
    const { id } = target;
    const { mocks } = current;
    if (mocks.has(id)) return mocks.get(id);
    // Jest 29 isolates only the mocks that are not built yet.
    if (program.settings.config.dialect === 'jest29' && shared.mocks.has(id)) return shared.mocks.get(id);
    const factory = factories.get(id);
    const manualMock = manualMocks.get(id) ?? target.manualMock;
    let mock: unknown;
    if (factory !== undefined) mock = factory();
    else if (manualMock === NO_MOCK) mock = generate(target);
    else mock = execute(manualMock, undefined);
    mocks.set(id, mock);
    return mock;
  }

  function shapeOf(slot: Slot): unknown {
    if (shapes.has(slot)) return shapes.get(slot);
    // Stands in while the module loads, in case its imports lead back to it.
    shapes.set(slot, mocker().getMetadata({}));
    // Loading a module only to see its shape must leave no trace in the registry.
    const before = [shared, current] as const;
    shared = current = createInstances();
    let shape: unknown;
    try {
      shape = mocker().getMetadata(load(slot));
    } finally {
      [shared, current] = before;
      shapes.delete(slot);
    }
    if (shape === null) {
      throw new Error(`Failed to get mock metadata: ${resolver.publish(slot)}`);
    }
    shapes.set(slot, shape);
    return shape;
  }

  function generate(target: Target): unknown {
    const { id } = target;
    if (typeof id !== 'number') throw notFound(target);
    let mock: unknown = mocker().generateFromMetadata(shapeOf(id) as never);
    for (const listener of listeners) mock = listener(resolver.publish(id), mock);
    return mock;
  }

  function resolvePath(caller: Caller, specifier: string): string {
    const target = resolver.resolve(caller, specifier);
    const { id } = target;
    const isInstalled = typeof id === 'number' && !program.definition(id)[0].startsWith('argus:');
    if (!isInstalled && isNodeBuiltin(specifier)) return specifier;
    if (typeof id === 'number') return resolver.publish(id);
    if (virtuals.has(id)) return id;
    if (target.manualMock !== NO_MOCK) return resolver.publish(target.manualMock);
    throw notFound(target);
  }

  function identify(caller: Caller, specifier: string): ModuleId {
    const target = resolver.resolve(caller, specifier);
    const { id } = target;
    if (target.manualMock !== NO_MOCK) manualMocks.set(id, target.manualMock);
    else if (typeof id !== 'number' && !virtuals.has(id) && !isNodeBuiltin(specifier)) {
      throw notFound(target);
    }
    return id;
  }

  return {
    policy,
    load(slot) {
      entry = slot;
      return load(slot);
    },
    entry: () => callerOf(entry ?? program.entries.test),
    identify,
    require: requireFrom,
    requireActual: (caller, specifier) => actualOf(caller, specifier, resolver.resolve(caller, specifier)),
    requireMock: (caller, specifier) => mockOf(resolver.resolve(caller, specifier)),
    generateMock: (caller, specifier) => generate(resolver.resolve(caller, specifier)),
    mock(caller, specifier, { factory, virtual }) {
      if (virtual === true) virtuals.add(resolver.resolve(caller, specifier).id);
      const id = identify(caller, specifier);
      explicit.set(id, true);
      if (factory !== undefined) factories.set(id, factory);
    },
    forgetMock(caller, specifier) {
      current.mocks.delete(identify(caller, specifier));
    },
    onGenerateMock(listener) {
      listeners.push(listener);
    },
    reset() {
      shared = current = createInstances();
    },
    isolate(api) {
      if (current !== shared) {
        throw new Error(`${api} cannot be nested inside another isolateModules or isolateModulesAsync.`);
      }
      current = createInstances();
      return () => {
        current = shared;
      };
    },
  };
}
