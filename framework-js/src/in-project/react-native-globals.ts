// The globals that the start-up of React Native and Expo installs, from the project's own copies
// of them. Their Jest presets mock that start-up away and count on Node's globals instead.

import type { NativeModules } from '../engine/start-up/native-modules';
import { addUserTiming } from '../engine/start-up/performance';
import { createPolyfillFunctions } from '../engine/start-up/polyfills';
import { runStartUp } from '../engine/start-up/run';
import { afterSetupFile } from '../engine/start-up/setup-files';

declare const jest: { requireActual(specifier: string): Record<string, unknown> };
declare function setTimeout(callback: () => void, delay: number): number;
declare function clearTimeout(id: number): void;

const globals = globalThis as Record<string, unknown>;

/** Nothing calls this. It makes the bundler link the start-up, which `runStartUp` then finds. */
export const linkStartUp = (): unknown => require('react-native/Libraries/Core/InitializeCore');

/** The preset's mock. React Native moved it from `module.exports` to a default export. */
function getNativeModules(): NativeModules {
  const exports = require('react-native/Libraries/BatchedBridge/NativeModules') as { default?: NativeModules };
  return exports.default ?? (exports as NativeModules);
}

// The start-up would make these two read-only, and presets and tests replace them.
globals['window'] ??= globalThis;
globals['navigator'] ??= {};
// The shell of Hermes V1 has an `alert` that prints.
Reflect.deleteProperty(globals, 'alert');

// As in a release build, the start-up leaves out the developer tools.
const development = Object.getOwnPropertyDescriptor(globals, '__DEV__');
globals['__DEV__'] = false;
runStartUp(createPolyfillFunctions(getNativeModules));
if (development === undefined) Reflect.deleteProperty(globals, '__DEV__');
else Object.defineProperty(globals, '__DEV__', development);

// The device's version needs the native scheduler. A test is always idle.
globals['requestIdleCallback'] = (callback: (deadline: object) => void) =>
  setTimeout(() => callback({ didTimeout: false, timeRemaining: () => 50 }), 0);
globals['cancelIdleCallback'] = (id: number) => clearTimeout(id);

const firstPerformance = globals['performance'] as object;
addUserTiming(firstPerformance);
afterSetupFile(() => {
  const performance = globals['performance'];
  if (performance === firstPerformance) return false;
  if (typeof performance === 'object' && performance !== null && Object.isExtensible(performance)) {
    addUserTiming(performance);
  }
  return true;
});

// Expo's preset runs all of Expo's start-up except this step, since Node's FormData does not need it.
afterSetupFile(() => {
  if (!('expo' in globals)) return false;
  const formData = globals['FormData'] as { prototype?: { getParts?: unknown } } | undefined;
  const isReactNatives = formData?.prototype?.getParts !== undefined;
  if (!isReactNatives) return true;
  let patch: Record<string, unknown>;
  try {
    patch = jest.requireActual('expo/src/winter/FormData');
  } catch (error) {
    // Older releases of Expo have no such step.
    if ((error as { code?: unknown }).code === 'MODULE_NOT_FOUND') return true;
    throw error;
  }
  (patch['installFormDataPatch'] as (formData: unknown) => void)(formData);
  return true;
});
