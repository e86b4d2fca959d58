// Sets up the realm, loads the test file, runs it and prints its frame.

// First, so that the built-ins are captured before anything else can change them.
import { RealError, append, each, list, put, putAll, realm } from './channel/primordials';
import { ask, installAsking } from './channel/ask';
import { installCoverage } from './channel/findings';
import { printFrame } from './channel/frame';
import type { FileRecord } from './channel/frame';
import { installFunctions } from './channel/functions';
import { lockDown } from './channel/lockdown';
import { noteDoing } from './channel/notes';
import type { Callable, List } from './channel/primordials';
import { rememberBuiltins } from './channel/pristine';
import { installConsole } from './console/index';
import { installEngine } from './engine/index';
import { beginSetupFiles, endSetupFile } from './engine/start-up/setup-files';
import { expect } from './expect/index';
import { installTestPath } from './expect/state';
import { installRealmGlobals } from './realm/index';
import { endSharedNumbers, installRandom } from './realm/random';
import { installSourcePositions } from './realm/source-positions';
import { applyMockOptions } from './jest/options';
import { installClock, withClockStopped } from './loop/clock';
import { defer, startLoop, stopLoop } from './loop/loop';
import { createRegistry, installVitestGlobals } from './modules/index';
import { filenameOf, installRoot } from './modules/paths';
import type { Registry } from './modules/registry';
import type { Program } from './program';
import type { Device, Install } from './wire';
import { collectDeferredBlocks, testApi } from './runner/api';
import { inSequence } from './runner/attempt';
import type { Next } from './runner/attempt';
import { notLoaded, runFile } from './runner/file';
import { invoke } from './runner/invoke';
import { noticeRejections, promiseHooks } from './runner/rejections';
import { fail, reportUncaught, state, takeTopLevelAwait } from './runner/state';
import { installSnapshots } from './snapshots/index';

/** A step of loading. It may return a function, as a setup file may export one, to be awaited. */
type Stage = () => unknown;

const REACT_NATIVE_GLOBALS = 'argus-setup:react-native-globals.ts';

const testFile = (): string => ask('testFile', '', '') as string;

function prepareRealm(program: Program): Registry {
  const settings = program.settings;
  state.dialect = settings.config.dialect;
  state.timeout = settings.config.testTimeout;
  state.waitsForRejections = state.dialect === 'jest30' && settings.config.waitForUnhandledRejections;
  installAsking(program);
  installRoot(settings.root);
  installTestPath(() => filenameOf(testFile()));
  installSourcePositions(program);
  installConsole(program.logToDebugger);
  installClock();
  installCoverage();
  installFunctions(program);
  installRandom(settings.options.seed);
  installEngine(settings.vm);
  lockDown(promiseHooks);
  rememberBuiltins();
  installRealmGlobals(program);
  putAll(realm, settings.config.globals);
  if (settings.config.environment !== undefined) {
    const { installEnvironment } = require('./runner/environment') as typeof import('./runner/environment');
    installEnvironment(settings.config.environment, settings.config);
  }
  return createRegistry(program);
}

function installAppPolyfills(program: Program, registry: Registry): void {
  const { installs } = ask('device', '', '') as Device;
  if (installs.length === 0) return;
  const { installPolyfills } = require('./realm/polyfills') as typeof import('./realm/polyfills');
  const after = (specifier: string | null): Install[] => installs.filter((it) => it.afterImport === specifier);
  const install = (specifier: string | null): void =>
    installPolyfills(after(specifier), registry, program.settings.rootDir);
  install(null);
  each(installs, ({ afterImport }) => {
    if (afterImport !== null) registry.beforeImport.set(afterImport, () => install(afterImport));
  });
}

function loadFile(registry: Registry, name: string, isTest: boolean): unknown {
  noteDoing('loading ' + name);
  return registry.load(name, isTest);
}

/** All that comes before the test file. */
function setupStages(program: Program, registry: Registry): List<Stage> {
  const stages = list<Stage>();
  const addFile = (name: string, mayExportSetup: boolean): void => {
    let exported: unknown;
    append(stages, () => {
      exported = loadFile(registry, name, false);
      return takeTopLevelAwait();
    });
    if (mayExportSetup) append(stages, () => exported);
  };
  // Vitest's setup files already see its globals.
  const hasVitestGlobals = state.dialect === 'vitest' && program.settings.config.injectGlobals;
  if (hasVitestGlobals) append(stages, () => installVitestGlobals(program, registry));
  // As on a device, the app's polyfills come after React Native's own globals.
  const addPolyfills = (): void => append(stages, () => installAppPolyfills(program, registry));
  if (program.settings.harness.setupFiles[0] !== REACT_NATIVE_GLOBALS) addPolyfills();
  beginSetupFiles(program, registry);
  each(program.settings.harness.setupFiles, (name) => {
    // Jest makes the environment before the setup files. React Native's globals stand for Node's, and come first.
    if (!name.startsWith('argus-setup:')) append(stages, () => state.onStep?.('construct'));
    addFile(name, true);
    if (name === REACT_NATIVE_GLOBALS) addPolyfills();
    append(stages, endSetupFile);
  });
  append(stages, () => {
    state.onStep?.('setup');
    if (program.settings.config.injectGlobals && !hasVitestGlobals) {
      putAll(realm, testApi);
      put(realm, 'expect', expect);
    }
    applyMockOptions(program.settings.config, registry);
    installSnapshots(program.settings, (name) => registry.load(name, false));
  });
  each(program.settings.harness.setupFilesAfterEnv, (name) => addFile(name, state.dialect === 'jest30'));
  return stages;
}

function testStages(registry: Registry): List<Stage> {
  const stages = list<Stage>();
  append(stages, () => {
    loadFile(registry, testFile(), true);
    return takeTopLevelAwait();
  });
  append(stages, collectDeferredBlocks);
  return stages;
}

/** Calls `finish` once, with whether every stage ran to its end. */
function runStages(stages: List<Stage>, finish: (hasLoaded: boolean) => void): void {
  const runStage = (stage: Stage, next: Next): void => {
    let setup: unknown;
    try {
      setup = stage();
    } catch (error) {
      reportUncaught(error);
      return finish(false);
    }
    if (typeof setup !== 'function') return defer(next);
    const fn = (): unknown => (setup as Callable)();
    invoke({ kind: 'hook', fn, timeout: undefined, site: new RealError() }, realm, (failure) => {
      if (failure === undefined) return next();
      fail(undefined, failure);
      finish(false);
    });
  };
  inSequence(stages, runStage, () => finish(true));
}

/** `claimFile` makes this process a test file's own, and gives its nonce, which stays in this function's scope. */
export function run(claimFile: () => string, program: Program): void {
  startLoop(reportUncaught, noticeRejections);
  const registry = prepareRealm(program);

  function afterSetup(isSetUp: boolean): void {
    if (program.settings.isParent && isSetUp) (require('./preload') as typeof import('./preload')).preload(program);
    // A child's clock goes on from where its parent stopped.
    const nonce = withClockStopped(claimFile);
    endSharedNumbers();
    const report = (file: FileRecord): void => {
      state.onStep?.('teardown');
      stopLoop();
      printFrame(nonce, file);
    };
    if (!isSetUp) return report(notLoaded());
    runStages(testStages(registry), (hasLoaded) => {
      if (hasLoaded) runFile(program.settings, report);
      else report(notLoaded());
    });
  }

  const stages = setupStages(program, registry);
  defer(() => runStages(stages, afterSetup));
}
