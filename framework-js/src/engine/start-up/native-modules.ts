// The Jest preset does not mock every native module that a global needs, such as `FileReader`'s.
// Without one the class cannot even load, though a device has it.

export type NativeModules = Record<string, Record<PropertyKey, unknown> | undefined>;

const MISSING_MODULE = /getEnforcing\(\.\.\.\): '(\w+)' could not be found/;

/** It lets a class load. A call goes to the project's mock if there is one by then, or throws. */
function placeholder(nativeModules: NativeModules, name: string): Record<PropertyKey, unknown> {
  const method = (key: PropertyKey) => (): never => {
    throw new Error(`${name}.${String(key)} is native code. Mock NativeModules.${name} in a setup file.`);
  };
  return new Proxy({}, { get: (_, key) => nativeModules[name]?.[key] ?? method(key) });
}

/** Calls `load`, with a placeholder for each native module that it turns out to need. */
export function withNativeModules(load: () => unknown, getNativeModules: () => NativeModules): unknown {
  try {
    return load();
  } catch (error) {
    const name = MISSING_MODULE.exec(String(error))?.[1];
    if (name === undefined || getNativeModules()[name] !== undefined) throw error;
    const nativeModules = getNativeModules();
    nativeModules[name] = placeholder(nativeModules, name);
    try {
      return withNativeModules(load, getNativeModules);
    } finally {
      delete nativeModules[name];
    }
  }
}
