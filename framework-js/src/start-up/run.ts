// Loads the app's entry as a device does, and records what that installs and where it crashes.

import { noteDoing } from '../channel/notes';
import type { Registry } from '../modules/registry';
import { eachUnhandled } from '../runner/rejections';
import type { Crash, StartUpPlan, StartUpRecord } from '../wire';
import { causeOf, packageOf } from './causes';
import { valueAt, watchChanges } from './changes';
import { inert, installNativeCode, makeRestInert, native } from './native';
import { describe, type Loaded, type Sighting } from './origins';

/** The setup file has run what matters of these. */
const OWN_START_UP = /node_modules\/react-native\/(?:Libraries\/Core\/InitializeCore|src\/setup-env)\.js$/;
const APP_REGISTRY = /react-native\/Libraries\/ReactNative\/AppRegistry(?:Impl)?\.js$/;

interface Loading {
  readonly name: string;
  /** Of native code, by the modules that it has imported. */
  importsUses: number;
  /** Whether one of those is inert, in whole or in part. */
  hasInertImport: boolean;
}

export interface StartUp {
  /** Each with what was thrown. */
  readonly crashes: readonly (readonly [Crash, unknown])[];
  /** Call these when the promises of start-up have settled. The first adds a crash if it throws. */
  throwRejection(): void;
  record(): StartUpRecord;
}

export function runStartUp(plan: StartUpPlan, registry: Registry): StartUp {
  const crashes: [Crash, unknown][] = [];
  const thrown = new Map<unknown, Crash>();
  const sightings = new Map<string, Sighting>();
  const nativePackages = new Set<unknown>(plan.nativePackages);
  const stack: Loading[] = [];
  const loaded: Loaded[] = [];
  const rootProviders: (() => unknown)[] = [];
  const entry = plan.modules[plan.modules.length - 1] ?? '';
  let afterImport: string | null = null;
  installNativeCode();
  const changes = watchChanges();

  function noteChanges(installer = stack[stack.length - 1]?.name ?? entry): void {
    for (const path of changes()) {
      // What a later import replaces is already there without it.
      if (afterImport === null || !sightings.has(path)) sightings.set(path, { path, installer, afterImport });
    }
  }

  /** A device asks for the root component at once, which with inlined requires is when it loads. */
  function hearOfRoots(exports: unknown): void {
    for (const owner of [exports, (exports as { default?: unknown }).default]) {
      if (typeof Object.getOwnPropertyDescriptor(owner ?? {}, 'registerComponent')?.value !== 'function') continue;
      Reflect.set(owner as object, 'registerComponent', (key: string, provider: () => unknown) => {
        if (key !== 'LogBox') rootProviders.push(provider);
        return key;
      });
    }
  }

  /** Code that stops for want of native code becomes inert. Any other error goes on, since the app may catch it. */
  function attempt(name: string, module: { exports: unknown }, run: () => void): void {
    noteChanges();
    const loading = { name, importsUses: 0, hasInertImport: false };
    const usesBefore = native.uses;
    const hasUsedNative = (): boolean => native.uses - usesBefore > loading.importsUses;
    stack.push(loading);
    noteDoing('starting ' + name);
    try {
      run();
      if (loading.hasInertImport) makeRestInert(module.exports);
    } catch (error) {
      const crash = thrown.get(error) ?? {
        chain: stack.map((it) => it.name),
        cause: causeOf(error, hasUsedNative(), nativePackages),
      };
      thrown.set(error, crash);
      if (crash.cause !== 'nativeCode') throw error;
      if (afterImport === null) crashes.push([crash, error]);
      module.exports = inert;
    } finally {
      if (hasUsedNative()) nativePackages.add(packageOf(name) ?? name);
      noteChanges();
      stack.pop();
      const importer = stack[stack.length - 1] ?? loading;
      importer.importsUses += native.uses - usesBefore;
      noteDoing('starting ' + importer.name);
      const isInSamePackage = packageOf(importer.name) === packageOf(name);
      importer.hasInertImport ||= module.exports === inert || (loading.hasInertImport && isInSamePackage);
    }
  }

  registry.wrapLoads((name, module, run) => {
    if (OWN_START_UP.test(name)) return;
    const usesBefore = native.uses;
    attempt(name, module, run);
    if (APP_REGISTRY.test(name)) hearOfRoots(module.exports);
    loaded.push({ name, importer: stack[stack.length - 1]?.name, module, hasUsedNative: native.uses > usesBefore });
  });

  try {
    for (const name of plan.modules) registry.loadAsApp(name);
    for (const provider of rootProviders) attempt(entry, { exports: {} }, provider);
  } catch (error) {
    crashes.push([thrown.get(error) ?? { chain: [entry], cause: 'other' }, error]);
  }
  const crashesSoFar = [...crashes];

  /** Only a missing global counts, since a promise may also be rejected over a made-up answer. */
  function throwRejection(): void {
    eachUnhandled((error) => {
      const cause = causeOf(error, true, nativePackages);
      const frames = String((error as Error | undefined)?.stack).split('\n');
      const module = frames.flatMap((frame) => loaded.filter((it) => frame.includes(`${it.name}:`)))[0];
      if (typeof cause !== 'object' || cause.missing === '' || module === undefined) return;
      crashesSoFar.push([{ chain: [entry, module.name], cause }, error]);
      throw error;
    });
  }

  function record(): StartUpRecord {
    noteChanges();
    for (const [specifier, name] of plan.later) {
      afterImport = specifier;
      orNothing(() => registry.loadAsApp(name));
    }
    // A lazy global loads its module now.
    for (const path of sightings.keys()) orNothing(() => valueAt(path));
    const installs = [...sightings.values()].flatMap((it) => orNothing(() => describe(it, loaded)) ?? []);
    return { installs, crashes: crashesSoFar.map(([crash]) => crash) };
  }

  return { crashes: [...crashes], throwRejection, record };
}

/** What fails after start-up installs nothing, and a test that needs it fails with its own error. */
function orNothing<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch {
    return undefined;
  }
}
