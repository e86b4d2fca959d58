// Runs the setup file of `jest-expo`, which searches the disk for the mock of each native module.
// Argus's config has done that search, and maps the `argus-expo/` names to what it found.

declare const jest: {
  doMock(specifier: string, factory: () => unknown): void;
  dontMock(specifier: string): void;
  requireActual(specifier: string): Record<string, unknown>;
};
declare const require: { (specifier: string): unknown; resolve(specifier: string): string };

const globals = globalThis as unknown as {
  expo?: { modules: object };
  process: { env: Record<string, unknown> };
};

function unlessMissing<T>(load: () => T): T | undefined {
  try {
    return load();
  } catch (error) {
    if ((error as { code?: unknown }).code === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

// Expo's Babel preset writes this value into the source.
const platform = jest.requireActual('react-native/Libraries/Utilities/Platform');
globals.process.env['EXPO_OS'] = ((platform['default'] ?? platform) as { OS: string }).OS;

// The setup file mocks this module by its path, if that exists.
const assetRegistry = unlessMissing(() =>
  require.resolve('react-native/src/private/assets/AssetRegistry'),
);

jest.doMock('fs', () => ({ existsSync: (path: string) => path === assetRegistry }));
jest.doMock('argus-expo/stacktrace-js', () => ({ getSync: () => [] }));
unlessMissing(() => jest.doMock('argus-expo/find-up', () => ({})));
require('argus-expo/setup');
jest.dontMock('fs');
jest.dontMock('argus-expo/stacktrace-js');
unlessMissing(() => jest.dontMock('argus-expo/find-up'));

// With no stack to search, the preset asks Expo's own table of native modules.
if (globals.expo !== undefined) {
  const mocks = new Proxy(
    {},
    {
      get: (object, name) =>
        typeof name === 'symbol' || name in object
          ? Reflect.get(object, name)
          : unlessMissing(() => jest.requireActual(`argus-expo/mocks/${name}`)),
    },
  );
  Object.setPrototypeOf(globals.expo.modules, mocks);
}

export {};
