// Expo's Babel preset writes the platform into the source in place of `process.env.EXPO_OS`.
// This gives the same value to the code that Babel does not compile.

declare const jest: { requireActual(specifier: string): Record<string, unknown> };

const { env } = (globalThis as unknown as { process: { env: Record<string, unknown> } }).process;
const platform = jest.requireActual('react-native/Libraries/Utilities/Platform');
env['EXPO_OS'] = ((platform['default'] ?? platform) as { OS: string }).OS;

export {};
