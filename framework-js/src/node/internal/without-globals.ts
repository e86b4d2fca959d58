/**
 * Loads a package that builds on the globals of these names where it finds them. They may be lazy,
 * and lead back to this very package, or be a test's mocks.
 */
export function withoutGlobals<T>(names: readonly string[], load: () => T): T {
  const before = names.map((name) => Object.getOwnPropertyDescriptor(globalThis, name));
  for (const name of names) Reflect.deleteProperty(globalThis, name);
  try {
    return load();
  } finally {
    names.forEach((name, index) => {
      if (before[index] === undefined) Reflect.deleteProperty(globalThis, name);
      else Object.defineProperty(globalThis, name, before[index]);
    });
  }
}
