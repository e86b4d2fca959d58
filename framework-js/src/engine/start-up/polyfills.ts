// The functions that React Native's start-up calls to install a global, in versions for tests.

import { noteLog } from '../../channel/notes';
import { withoutGlobals } from '../../node/internal/without-globals';
import { defineLazyGlobal } from '../../realm/lazy-global';
import { define } from '../define';
import { type NativeModules, withNativeModules } from './native-modules';

const FETCH_GLOBALS = ['fetch', 'Headers', 'Request', 'Response'];

/** It never throws, because libraries read these globals only to see whether they exist. */
function loadGlobal(name: string, load: () => unknown): unknown {
  // The module may look for the global that it is about to provide.
  define(globalThis, name, undefined);
  try {
    return load();
  } catch (error) {
    noteLog('warn', `React Native's \`${name}\` is undefined, since it failed to load: ${String(error)}`);
    return undefined;
  }
}

const fetchLoaders = new Map<string, () => unknown>();
let fetchGlobals: Map<string, unknown> | undefined;

/** They load together, so that a reset of the modules cannot give them different classes. */
function loadFetchGlobal(name: string): unknown {
  const loadAll = (): Map<string, unknown> => new Map([...fetchLoaders].map(([key, load]) => [key, load()]));
  // The polyfill installs itself only where there is no `fetch`, and a test may have set one.
  fetchGlobals ??= withoutGlobals(FETCH_GLOBALS, loadAll);
  return fetchGlobals.get(name);
}

export function createPolyfillFunctions(getNativeModules: () => NativeModules): object {
  function polyfillGlobal(name: string, load: () => unknown): void {
    const isFetch = FETCH_GLOBALS.includes(name);
    if (isFetch) fetchLoaders.set(name, load);
    const loadValue = isFetch ? () => loadFetchGlobal(name) : load;
    defineLazyGlobal(name, () => loadGlobal(name, () => withNativeModules(loadValue, getNativeModules)));
  }

  function polyfillObjectProperty(owner: object, name: string, load: () => unknown): void {
    if (owner === globalThis) polyfillGlobal(name, load);
    else Object.assign(owner, { [name]: load() });
  }

  return { polyfillGlobal, polyfillObjectProperty };
}
