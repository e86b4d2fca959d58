// Loads the project's modules and their mocks, with Jest's meaning.

import { ask, writes } from '../channel/ask';
import { mocker } from '../jest/mocker';
import type { Definition, Program } from '../program';
import { awaitTopLevel } from '../runner/state';
import { createMockPolicy, type MockPolicy } from './mock-policy';
import { createModule, hasLoaded, refuseTopLevelAwait, runBundled, runFactory } from './module-object';
import { isForWantOfNativeCode, noteLoadFailure } from './native-failures';
import { absolutePath, filenameOf, folderOf } from './paths';
import { callerAt, notFound, ownLink, resolve, rootMock, ships } from './resolver';
import type { Caller, Target } from './resolver';
import { createRoles } from './roles';
import { toolingScope } from './scope';

type Contexts = typeof import('./context');
type Inlined = typeof import('./inlined');
type ImportTimers = typeof import('./import-timer');
type LoadWrapper = (name: string, module: { exports: unknown }, run: () => void) => void;
type RequireWrapper = (specifier: string, load: () => unknown) => unknown;
type MockListener = (path: string, mock: unknown) => unknown;

/** What a module that is being loaded needs to know of the one that asked for it. */
type Importer = Pick<Caller, 'name' | 'isFromApp'>;

interface Instances {
  readonly modules: Map<string, { exports: unknown }>;
  readonly mocks: Map<string, unknown>;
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
  load(name: string, isTest: boolean): unknown;
  /** The real module of this name, whatever is mocked. */
  loadAsApp(name: string): unknown;
  /** Runs a module of the app once more, and keeps nothing of it. */
  evaluate(name: string, wrapRequire?: RequireWrapper): void;
  wrapLoads(wrapper: LoadWrapper): void;
  isLoading(name: string): boolean;
  /** By a specifier, what happens when it is first imported, even if it is mocked. */
  readonly beforeImport: Map<string, () => void>;
  /** The setup or test file that was loaded last. */
  entry(): Caller;
  /** The identity of a module that exists, is mocked or is Node's. */
  identify(caller: Caller, specifier: string): string;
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
}

/** What the framework gives to each module. */
export interface Facades {
  /** The module's `jest` variable. */
  jest(caller: Caller): unknown;
  /** A module that the framework answers by name, or undefined. */
  provided(caller: Caller, specifier: string): unknown;
}

/** Stands for the importer of a manual mock. */
const MOCK = 'a mock';
const APP: Importer = { name: '', isFromApp: true };
/** Stands for the importer of a polyfill that runs as it did in start-up. */
const INSTALLER: Importer = { ...APP };

const loadContexts = (): Contexts => require('./context') as Contexts;
const createInstances = (): Instances => ({ modules: new Map(), mocks: new Map() });

/** `require.cache`. As under Jest, it shows the modules by their paths and ignores changes. */
function viewOf(modules: () => Instances['modules']): object {
  const nameAt = (path: unknown): string | undefined => [...modules().keys()].find((name) => filenameOf(name) === path);
  return new Proxy(Object.create(null) as object, {
    get: (_, path) => modules().get(nameAt(path) ?? ''),
    has: (_, path) => nameAt(path) !== undefined,
    ownKeys: () => [...modules().keys()].filter((name) => !/^argus(?:-\w+)?:/.test(name)).map(filenameOf),
    getOwnPropertyDescriptor: () => ({ configurable: true, enumerable: true }),
    set: () => true,
  });
}

/** The scan of imports cannot follow a computed name, so that module takes its role from the caller's. */
function importerOf(caller: Caller, { isSpelledOut, mayBeTool }: Target): Importer {
  if (isSpelledOut && mayBeTool) return { name: caller.name, isFromApp: false };
  return isSpelledOut ? caller : { name: caller.name, isFromApp: !caller.isTooling() };
}

export function createModuleRegistry(program: Program, facades: Facades): Registry {
  const roles = createRoles(program);
  const policy = createMockPolicy(program.settings);
  const importTimer = program.settings.options.timeImports
    ? (require('./import-timer') as ImportTimers).createImportTimer()
    : undefined;
  const { explicit } = policy;
  const factories = new Map<string, () => unknown>();
  // Only the link of the module that calls `jest.mock` knows the mock beside the target.
  const manualMocks = new Map<string, string>();
  const virtuals = new Set<string>();
  const shapes = new Map<string, unknown>();
  const listeners: MockListener[] = [];
  const cache = viewOf(() => shared.modules);
  // As in Jest, a file is read once between two resets.
  const readSinceReset = new Set<string>();
  let shared = createInstances();
  let current = shared;
  const beforeImport = new Map<string, () => void>();
  let wrapLoad: LoadWrapper | undefined;
  let main: unknown;
  let entry: string | undefined;
  let isEntryTest = false;

  function definitionOf(name: string): Definition {
    const mayHaveChanged = writes.haveHappened && !readSinceReset.has(name);
    readSinceReset.add(name);
    return mayHaveChanged ? program.askForDefinition(name) : program.definition(name);
  }

  function execute(
    name: string,
    from: Importer | undefined,
    into: Instances['modules'] | undefined,
    wrapRequire?: RequireWrapper,
  ): unknown {
    if (name.startsWith('argus:')) {
      const exports = program.requireInternal(name);
      into?.set(name, { exports });
      return exports;
    }
    const definition = definitionOf(name);
    const head = definition[0];
    const caller = roles.assign(head, from?.isFromApp === true);
    roles.checkShipping(caller, (specifier) => isReplaced(caller, specifier));
    const require = (specifier: string): unknown =>
      wrapRequire === undefined
        ? importFrom(caller, specifier)
        : wrapRequire(specifier, () => requireFrom(caller, specifier));
    const pathTo = (specifier: string, options?: ResolveOptions): string => resolvePath(caller, specifier, options);
    const members = { require, resolve: pathTo, cache, main, loaded: false };
    const module = createModule(caller, members, name === entry ? awaitTopLevel : refuseTopLevelAwait);
    if (name === entry && isEntryTest) members.main = main = module;
    require.context = (directory: string, isRecursive?: boolean, filter?: RegExp, mode?: string): unknown =>
      loadContexts().createContext({ importer: name, require, directory, isRecursive, filter, mode });
    into?.set(name, module);
    importTimer?.start();
    try {
      const scope = head.usesNodeGlobals === true && caller.isTooling() ? toolingScope(name) : undefined;
      if (wrapLoad !== undefined) wrapLoad(name, module, () => runBundled(definition, module));
      else if (from === INSTALLER) runBundled(definition, module);
      else runFactory(definition, module, facades.jest(caller), scope);
    } catch (error) {
      into?.delete(name);
      noteLoadFailure(error, head.hasNativeCode === true);
      throw error;
    } finally {
      importTimer?.stop(name, from?.name ?? (name === entry ? '' : MOCK));
    }
    members.loaded = true;
    return module.exports;
  }

  function load(name: string, from: Importer | undefined): unknown {
    const known = current.modules.get(name);
    return known === undefined ? execute(name, from, current.modules) : known.exports;
  }

  function importFrom(caller: Caller, specifier: string): unknown {
    try {
      return requireFrom(caller, specifier);
    } catch (error) {
      if (ownLink(caller, specifier)?.isInlined !== true || !ships(caller.name)) throw error;
      return (require('./inlined') as Inlined).failingOnUse(error);
    }
  }

  function requireFrom(caller: Caller, specifier: string): unknown {
    const prelude = beforeImport.size === 0 ? undefined : beforeImport.get(specifier);
    if (prelude !== undefined && beforeImport.delete(specifier)) prelude();
    // Nearly every request ends here, without an allocation.
    const link = policy.automock || writes.outdateModules ? undefined : ownLink(caller, specifier);
    const isPlain = typeof link?.target === 'string' && link.mock === undefined && link.forTooling === undefined;
    if (isPlain && link.mayBeTool !== true && explicit.get(link.target as string) !== true)
      return load(link.target as string, caller);

    const target = resolve(caller, specifier);
    const choice = explicit.get(target.id);
    const mayBeAutomocked = policy.automock && target.module !== undefined && !target.isBuiltIn;
    if (choice ?? (mayBeAutomocked && policy.isAutomocked(caller, target.id))) return mockOf(caller, target);
    const mock = choice === undefined ? rootMock(target) : undefined;
    return mock !== undefined && mock !== caller.name ? load(mock, caller) : actualOf(caller, specifier, target);
  }

  /** Whether a mock stands in for the import. */
  function isReplaced(caller: Caller, specifier: string): boolean {
    const target = resolve(caller, specifier);
    return explicit.get(target.id) ?? rootMock(target) !== undefined;
  }

  /** A suite mocks only the native code that Jest's file of a package needs, so that file stands in for one that needs more. */
  function loadTarget(name: string, caller: Caller, target: Target): unknown {
    try {
      return load(name, importerOf(caller, target));
    } catch (error) {
      if (target.underJest === undefined || !isForWantOfNativeCode(error)) throw error;
      return load(target.underJest, { name: caller.name, isFromApp: false });
    }
  }

  function actualOf(caller: Caller, specifier: string, target: Target): unknown {
    roles.checkImport(caller, specifier, target);
    if (target.module !== undefined) return loadTarget(target.module, caller, target);
    const provided = facades.provided(caller, specifier);
    if (provided === undefined) throw notFound(target);
    return provided;
  }

  function mockOf(caller: Caller, target: Target): unknown {
    const { id } = target;
    const { mocks } = current;
    if (mocks.has(id)) return mocks.get(id);
    // Jest isolates only the mocks that are not built yet.
    if (shared.mocks.has(id)) return shared.mocks.get(id);
    const factory = factories.get(id);
    const manualMock = manualMocks.get(id) ?? target.manualMock;
    let mock: unknown;
    if (factory !== undefined) mock = factory();
    else if (manualMock === undefined) mock = generate(caller, target);
    else mock = execute(manualMock, undefined, undefined);
    mocks.set(id, mock);
    return mock;
  }

  function shapeOf(name: string, from: Importer): unknown {
    if (shapes.has(name)) return shapes.get(name);
    // Stands in while the module loads, in case its imports lead back to it.
    shapes.set(name, mocker().getMetadata({}));
    // Loading a module only to see its shape must leave no trace in the registry.
    const before = [shared, current] as const;
    shared = current = createInstances();
    let shape: unknown;
    try {
      shape = mocker().getMetadata(load(name, from));
    } finally {
      [shared, current] = before;
      shapes.delete(name);
    }
    if (shape === null) {
      throw new Error(`Failed to get mock metadata: ${filenameOf(name)}`);
    }
    shapes.set(name, shape);
    return shape;
  }

  function generate(caller: Caller, target: Target): unknown {
    const name = target.module;
    if (name === undefined) throw notFound(target);
    let mock: unknown = mocker().generateFromMetadata(shapeOf(name, importerOf(caller, target)) as never);
    for (const listener of listeners) mock = listener(filenameOf(name), mock);
    return mock;
  }

  function resolvePath(caller: Caller, specifier: string, options: ResolveOptions | undefined): string {
    const folder = folderOf(filenameOf(caller.name));
    const starts = options?.paths?.map((path) => callerAt(absolutePath(folder, `${path}/index.js`)));
    const targets = (starts ?? [caller]).map((start) => resolve(start, specifier));
    const target = targets.find((it) => it.module !== undefined) ?? targets[0] ?? resolve(caller, specifier);
    const { module, manualMock } = target;
    if (target.isBuiltIn && (module === undefined || module.startsWith('argus:'))) return specifier;
    if (module !== undefined) return filenameOf(module);
    if (manualMock !== undefined) return filenameOf(manualMock);
    throw notFound(target);
  }

  function identify(target: Target): string {
    const { id } = target;
    if (target.manualMock !== undefined) manualMocks.set(id, target.manualMock);
    else if (target.module === undefined && !virtuals.has(id) && !target.isBuiltIn) throw notFound(target);
    return id;
  }

  function registerMock(caller: Caller, specifier: string, { factory, virtual }: MockOptions): void {
    const target = resolve(caller, specifier);
    if (virtual === true) virtuals.add(target.id);
    const id = identify(target);
    explicit.set(id, true);
    if (factory !== undefined) factories.set(id, factory);
  }

  return {
    policy,
    load(name, isTest) {
      entry = name;
      isEntryTest = isTest;
      return load(name, undefined);
    },
    loadAsApp: (name) => load(name, APP),
    evaluate: (name, wrapRequire) => void execute(name, INSTALLER, undefined, wrapRequire),
    wrapLoads(wrapper) {
      wrapLoad = wrapper;
    },
    isLoading(name) {
      const module = current.modules.get(name);
      return module !== undefined && !hasLoaded(module);
    },
    beforeImport,
    entry: () => roles.assign(program.definition(entry ?? (ask('testFile', '', '') as string))[0], false),
    identify: (caller, specifier) => identify(resolve(caller, specifier)),
    require: requireFrom,
    requireActual: (caller, specifier) => actualOf(caller, specifier, resolve(caller, specifier)),
    requireMock: (caller, specifier) => mockOf(caller, resolve(caller, specifier)),
    generateMock: (caller, specifier) => generate(caller, resolve(caller, specifier)),
    resolvePath,
    mock: registerMock,
    forgetMock(caller, specifier) {
      current.mocks.delete(identify(resolve(caller, specifier)));
    },
    onGenerateMock(listener) {
      listeners.push(listener);
    },
    reset() {
      readSinceReset.clear();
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
