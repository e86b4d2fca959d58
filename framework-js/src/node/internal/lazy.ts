/** Gives `target` properties that are loaded when first read, and that a test may replace. */
export function withLazy<T extends object>(target: T, loaders: Record<string, () => unknown>): T {
  for (const [name, load] of Object.entries(loaders)) {
    const set = (value: unknown): void => {
      Object.defineProperty(target, name, { value, writable: true, enumerable: true, configurable: true });
    };
    const get = (): unknown => {
      const value = load();
      set(value);
      return value;
    };
    Object.defineProperty(target, name, { get, set, enumerable: true, configurable: true });
  }
  return target;
}
