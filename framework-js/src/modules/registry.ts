// Loads the project's modules and their mocks, with Jest's meaning.

import { ask, hasLackedAnswer } from '../host/requests';
import { mocker } from '../jest/mocker';
import type { Factory, Links, Program, Slot } from '../program';
import { awaitTopLevel } from '../runner/state';
import { createMockPolicy, type MockPolicy } from './mock-policy';
import { absolutePath, filenameOf, folderOf, isFirstParty } from './paths';
import { asTooling, callerAt, createResolver, JESTS_FILE, NO_MOCK, notFound } from './resolver';
import type { Caller, ModuleId, Target } from './resolver';
import { createRoles, toolingScope } from './roles';

type Contexts = typeof import('./context');
type ImportTimers = typeof import('./import-timer');
type MockListener = (path: string, mock: unknown) => unknown;

interface Module {
  exports: unknown;
  readonly filename: string;
  readonly path: string;
  readonly require: (specifier: string) => unknown;
}

interface Instances {
  readonly modules: Map<Slot, { exports: unknown }>;
  readonly mocks: Map<ModuleId, unknown>;
}

interface ResolveOptions {
  readonly paths?: readonly string[];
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
  resolvePath(caller: Caller, specifier: string, options: ResolveOptions | undefined): string;
  mock(caller: Caller, specifier: string, options: MockOptions): void;
  /** Makes the next request build the mock again. */
  forgetMock(caller: Caller, specifier: string): void;
  onGenerateMock(listener: MockListener): void;
  reset(): void;
  /** Gives later requests fresh modules, until the returned function is called. */
  isolate(api: string): () => void;
  /** Builds each mock that a package has registered, only to find out what it asks of the host. */
  tryPackageMocks(): void;
  /** Collects further requests in a run that the host will discard, to save it more runs. */
  prepareReplay(): void;
}

/** What the framework gives to each module. */
export interface Facades {
  /** The module's `jest` variable. */
  jest(caller: Caller): unknown;
  /** A module that the framework answers by name, or undefined. */
  provided(caller: Caller, specifier: string): unknown;
}

/** The linker gives a factory its last parameter only if the module's code depends on its role. */
const PARAMETERS_WITH_SCOPE = 7;
/** Stands for the importer of a manual mock. */
const MOCK = 'a mock';

const { create, setPrototypeOf, prototype: objectPrototype } = Object;
const loadContexts = (): Contexts => require('./context') as Contexts;
const createInstances = (): Instances => ({ modules: new Map(), mocks: new Map() });

function refuseTopLevelAwait(this: { filename: string }): never {
  throw new Error(
    `${this.filename} uses await outside a function. Hermes and Metro do not support that, and ` +
      'Argus allows it only in a test file or a setup file. Move it into an async function.',
  );
}

/**
 * Calls a factory with `exports` as its `this`. Hermes 0.12 allows only 128 nested calls through
 * `call` or `apply`, and a chain of imports can be longer, so this is a method call. The method is
 * inherited, and the prototype is put right while the arguments are evaluated.
 */
function runFactory(factory: Factory, module: Module, jest: unknown, scope: object | undefined): void {
  const exports = create({ factory }) as { factory: Factory };
  module.exports = exports;
  exports.factory(
    module,
    setPrototypeOf(exports, objectPrototype),
    module.require,
    module.filename,
    module.path,
    jest,
    scope,
  );
}

export function createModuleRegistry(program: Program, facades: Facades): Registry {
  const roles = createRoles(program);
  const resolver = createResolver(program);
  const policy = createMockPolicy(program);
  const importTimer = program.settings.options.timeImports
    ? (require('./import-timer') as ImportTimers).createImportTimer()
    : undefined;
  const { explicit } = policy;
  const factories = new Map<ModuleId, () => unknown>();
  // Only the link of the module that calls `jest.mock` knows the mock beside the target.
  const manualMocks = new Map<ModuleId, Slot>();
  const packageFactories: (() => unknown)[] = [];
  const virtuals = new Set<ModuleId>();
  const shapes = new Map<Slot, unknown>();
  const listeners: MockListener[] = [];
  // Jest ignores changes to `require.cache`.
  const cache: unknown = Object.create(null);
  let shared = createInstances();
  let current = shared;
  let main: unknown;
  let entry: Slot | undefined;
  let hasMockLackedAnswer = false;

  function callerOf(slot: Slot): Caller {
    const [name, links] = program.definition(slot);
    return { slot, name, folder: folderOf(filenameOf(name)), links, isTooling: asTooling };
  }

  function execute(slot: Slot, importer: Caller | undefined, into: Instances['modules'] | undefined): unknown {
    const definition = program.definition(slot);
    const name = definition[0];
    const code = definition[3];
    if (code === null) {
      ask('code', '', name);
      throw new Error(`Argus linked no code for ${name}.`);
    }
    if (name.startsWith('argus:')) {
      const exports = program.requireInternal(slot);
      into?.set(slot, { exports });
      return exports;
    }
    const filename = filenameOf(name);
    const folder = folderOf(filename);
    const isTooling = roles.assign(slot, definition, importer);
    const caller: Caller = { slot, name, folder, links: definition[1], isTooling };
    const require = (specifier: string): unknown => requireFrom(caller, specifier);
    const module = {
      exports: undefined as unknown,
      id: filename,
      filename,
      path: folder,
      loaded: false,
      require,
      awaitTopLevel: slot === entry ? awaitTopLevel : refuseTopLevelAwait,
    };
    if (slot === entry && program.fromFile((file) => file.entries.test === slot)) main = module;
    require.resolve = (specifier: string, options?: ResolveOptions): string => resolvePath(caller, specifier, options);
    require.context = (directory: string, isRecursive?: boolean, filter?: RegExp, mode?: string): unknown =>
      loadContexts().createContext({ importer: name, require, directory, isRecursive, filter, mode });
    require.cache = cache;
    require.main = main;
    into?.set(slot, module);
    let hasLoaded = false;
    importTimer?.start();
    try {
      const factory = program.factory(slot, code);
      const scope = factory.length === PARAMETERS_WITH_SCOPE && isTooling() ? toolingScope(name) : undefined;
      runFactory(factory, module, facades.jest(caller), scope);
      hasLoaded = true;
    } finally {
      importTimer?.stop(name, importer?.name ?? (slot === entry ? '' : MOCK));
      if (!hasLoaded) into?.delete(slot);
    }
    module.loaded = true;
    return module.exports;
  }

  function load(slot: Slot, importer: Caller | undefined): unknown {
    const known = current.modules.get(slot);
    return known === undefined ? execute(slot, importer, current.modules) : known.exports;
  }

  /** The slot of a link that has no manual mock and is the same for both roles, or -1. */
  function plainSlot(links: Links, specifier: string): Slot {
    for (let i = 0; i < links.length; i += 3) {
      if (links[i] !== specifier) continue;
      const slot = links[i + 1];
      return typeof slot === 'number' && links[i + 2] === NO_MOCK && links[i + 3] !== JESTS_FILE ? slot : -1;
    }
    return -1;
  }

  function requireFrom(caller: Caller, specifier: string): unknown {
    // Nearly every request ends here, without an allocation.
    const slot = plainSlot(caller.links, specifier);
    if (slot !== -1 && !policy.automock && explicit.get(slot) !== true) return load(slot, caller);

    const target = resolver.resolve(caller, specifier, 'module');
    const { id } = target;
    const choice = explicit.get(id);
    if (choice ?? (policy.automock && typeof id === 'number' && policy.isAutomocked(caller, id))) {
      return mockOf(caller, target);
    }
    const usesRootMock =
      choice === undefined && target.manualMock !== caller.slot && resolver.hasRootMock(specifier, target);
    return usesRootMock ? load(target.manualMock, caller) : actualOf(caller, specifier, target);
  }

  function actualOf(caller: Caller, specifier: string, target: Target): unknown {
    roles.checkImport(caller, specifier, target);
    if (target.slot !== undefined) return load(target.slot, caller);
    const provided = facades.provided(caller, specifier);
    if (provided === undefined) throw notFound(target);
    return provided;
  }

  function mockOf(caller: Caller, target: Target): unknown {
    const { id } = target;
    const { mocks } = current;
    if (mocks.has(id)) return mocks.get(id);
    // Jest 29 isolates only the mocks that are not built yet.
    if (program.settings.config.dialect === 'jest29' && shared.mocks.has(id)) return shared.mocks.get(id);
    const factory = factories.get(id);
    const manualMock = manualMocks.get(id) ?? target.manualMock;
    let mock: unknown;
    if (factory !== undefined) mock = build(factory);
    else if (manualMock === NO_MOCK) mock = generate(caller, target);
    else mock = execute(manualMock, undefined, undefined);
    mocks.set(id, mock);
    return mock;
  }

  function build(factory: () => unknown): unknown {
    const lackedBefore = hasLackedAnswer();
    try {
      return factory();
    } finally {
      hasMockLackedAnswer ||= hasLackedAnswer() && !lackedBefore;
    }
  }

  function shapeOf(slot: Slot, caller: Caller): unknown {
    if (shapes.has(slot)) return shapes.get(slot);
    // Stands in while the module loads, in case its imports lead back to it.
    shapes.set(slot, mocker().getMetadata({}));
    // Loading a module only to see its shape must leave no trace in the registry.
    const before = [shared, current] as const;
    shared = current = createInstances();
    let shape: unknown;
    try {
      shape = mocker().getMetadata(load(slot, caller));
    } finally {
      [shared, current] = before;
      shapes.delete(slot);
    }
    if (shape === null) {
      throw new Error(`Failed to get mock metadata: ${resolver.filename(slot)}`);
    }
    shapes.set(slot, shape);
    return shape;
  }

  function generate(caller: Caller, target: Target): unknown {
    const { slot } = target;
    if (slot === undefined) throw notFound(target);
    let mock: unknown = mocker().generateFromMetadata(shapeOf(slot, caller) as never);
    for (const listener of listeners) mock = listener(resolver.filename(slot), mock);
    return mock;
  }

  function resolvePath(caller: Caller, specifier: string, options: ResolveOptions | undefined): string {
    const starts = options?.paths?.map((folder) => callerAt(absolutePath(caller.folder, `${folder}/index.js`)));
    const targets = (starts ?? [caller]).map((start) => resolver.resolve(start, specifier, 'name'));
    const target =
      targets.find((it) => it.slot !== undefined) ?? targets[0] ?? resolver.resolve(caller, specifier, 'name');
    const { id, slot } = target;
    const isInstalled = slot !== undefined && !program.definition(slot)[0].startsWith('argus:');
    if (!isInstalled && target.isBuiltIn) return specifier;
    if (slot !== undefined) return resolver.filename(slot);
    if (virtuals.has(id)) return String(id);
    if (target.manualMock !== NO_MOCK) return resolver.filename(target.manualMock);
    throw notFound(target);
  }

  function identify(target: Target): ModuleId {
    const { id } = target;
    if (target.manualMock !== NO_MOCK) manualMocks.set(id, target.manualMock);
    else if (target.slot === undefined && !virtuals.has(id) && !target.isBuiltIn) throw notFound(target);
    return id;
  }

  function registerMock(caller: Caller, specifier: string, { factory, virtual }: MockOptions): void {
    if (factory !== undefined && !isFirstParty(caller.name)) packageFactories.push(factory);
    const target = resolver.tryResolve(caller, specifier, factory === undefined ? 'module' : 'name');
    // A setup file makes dozens of these calls, so the run goes on to collect all its requests.
    if (target === undefined) {
      hasMockLackedAnswer = true;
      return;
    }
    if (virtual === true) virtuals.add(target.id);
    const id = identify(target);
    explicit.set(id, true);
    if (factory !== undefined) factories.set(id, factory);
  }

  function tryPackageMocks(): void {
    for (const factory of packageFactories.slice()) {
      try {
        factory();
      } catch {
        // Only the requests matter, and a lacking answer is thrown too.
      }
    }
  }

  return {
    policy,
    load(slot) {
      entry = slot;
      return load(slot, undefined);
    },
    entry: () => callerOf(entry ?? program.fromFile((file) => file.entries.test) ?? 0),
    identify: (caller, specifier) => identify(resolver.resolve(caller, specifier, 'name')),
    require: requireFrom,
    requireActual: (caller, specifier) => actualOf(caller, specifier, resolver.resolve(caller, specifier, 'module')),
    requireMock: (caller, specifier) => mockOf(caller, resolver.resolve(caller, specifier, 'module')),
    generateMock: (caller, specifier) => generate(caller, resolver.resolve(caller, specifier, 'module')),
    resolvePath,
    mock: registerMock,
    tryPackageMocks,
    prepareReplay() {
      if (hasMockLackedAnswer) tryPackageMocks();
    },
    forgetMock(caller, specifier) {
      current.mocks.delete(identify(resolver.resolve(caller, specifier, 'name')));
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
