// The globals that React Native's start-up installs, from the project's own copy of it. Its Jest
// preset mocks that start-up away and counts on Node's globals instead.

import { defineLazyGlobal } from '../host/lazy-global';

declare const jest: { requireActual(specifier: string): Record<string, unknown> };
declare function setTimeout(callback: () => void, delay: number): number;
declare function clearTimeout(id: number): void;

const globals = globalThis as Record<string, unknown>;
const FETCH_GLOBALS = ['fetch', 'Headers', 'Request', 'Response'];

/** React Native moved from `module.exports` to default exports a few files at a time. */
function defineClass(name: string, load: () => Record<string, unknown>): void {
  defineLazyGlobal(name, () => {
    const exports = load();
    return exports[name] ?? exports['default'] ?? exports;
  });
}

let fetchExports: Record<string, unknown> | undefined;

/** The polyfill installs itself only where there is no `fetch`, and a test may have set one. */
function loadFetch(): Record<string, unknown> {
  const before = FETCH_GLOBALS.map((name) => Object.getOwnPropertyDescriptor(globals, name));
  for (const name of FETCH_GLOBALS) Reflect.deleteProperty(globals, name);
  try {
    return { ...jest.requireActual('react-native/Libraries/Network/fetch') };
  } finally {
    FETCH_GLOBALS.forEach((name, index) => {
      const descriptor = before[index];
      if (descriptor === undefined) Reflect.deleteProperty(globals, name);
      else Object.defineProperty(globals, name, descriptor);
    });
  }
}

for (const name of FETCH_GLOBALS) defineLazyGlobal(name, () => (fetchExports ??= loadFetch())[name]);
defineClass('Blob', () => jest.requireActual('react-native/Libraries/Blob/Blob'));
defineClass('File', () => jest.requireActual('react-native/Libraries/Blob/File'));
defineClass('FileReader', () => jest.requireActual('react-native/Libraries/Blob/FileReader'));
defineClass('FormData', () => jest.requireActual('react-native/Libraries/Network/FormData'));
defineClass('URL', () => jest.requireActual('react-native/Libraries/Blob/URL'));
defineClass('URLSearchParams', () => jest.requireActual('react-native/Libraries/Blob/URL'));
defineClass('WebSocket', () => jest.requireActual('react-native/Libraries/WebSocket/WebSocket'));
defineClass('XMLHttpRequest', () => jest.requireActual('react-native/Libraries/Network/XMLHttpRequest'));

globals['self'] = globalThis;
globals['navigator'] = { product: 'ReactNative' };
// The device's version needs the native scheduler. A test is always idle.
globals['requestIdleCallback'] = (callback: (deadline: object) => void) =>
  setTimeout(() => callback({ didTimeout: false, timeRemaining: () => 50 }), 0);
globals['cancelIdleCallback'] = (id: number) => clearTimeout(id);
