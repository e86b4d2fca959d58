// Adds built-ins the way the engine does: writable, configurable and not enumerable.

// Captured at start-up, because a lazy built-in may load after a test has replaced it.
const { defineProperty } = Object;

export function define(target: object, name: PropertyKey, value: unknown): void {
  const descriptor = { __proto__: null, value, writable: true, configurable: true };
  defineProperty(target, name, descriptor as PropertyDescriptor);
}

/** Defines each of `methods` that `target` lacks. */
export function supply(target: object, methods: Record<string, unknown>): void {
  for (const name in methods) if (!(name in target)) define(target, name, methods[name]);
}

/** Defines a property whose value is made when it is first read. */
export function defineLazily(target: object, name: string, load: () => unknown): void {
  defineProperty(target, name, {
    configurable: true,
    get(): unknown {
      const value = load();
      Reflect.set(target, name, value);
      return value;
    },
    set(value: unknown): void {
      define(target, name, value);
    },
  });
}
