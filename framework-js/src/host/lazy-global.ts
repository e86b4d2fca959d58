/** Defines a global that costs nothing until it is read, and that a test may replace. */
export function defineLazyGlobal(name: string, load: () => unknown): void {
  function set(value: unknown): void {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  // `jest.spyOn(globalThis, name)` reads the value first, and so meets a plain property.
  function get(): unknown {
    const value = load();
    set(value);
    return value;
  }
  Object.defineProperty(globalThis, name, { get, set, configurable: true });
}
