// `vi.mock` and its relatives. A factory may be async, and `require` cannot wait.

import type { Registry } from '../modules/registry';
import type { Caller } from '../modules/resolver';

type Factory = (importOriginal: () => Promise<unknown>) => unknown;

const pendingFactories: (() => unknown)[] = [];

function exportsOf(name: string, made: unknown): object {
  if (typeof made !== 'object' || made === null) {
    throw new TypeError(`The factory of vi.mock('${name}') must return an object of exports.`);
  }
  return Object.create(Object.prototype, {
    ...Object.getOwnPropertyDescriptors(made),
    __esModule: { value: true },
  }) as object;
}

/** Exports that arrive later. Until then they are thenable, so that `import()` waits for them. */
function lateExports(name: string, pending: Promise<unknown>): object {
  const exports = exportsOf(name, {});
  let isReady = false;
  const ready = pending.then((made) => {
    isReady = true;
    return Object.assign(exports, exportsOf(name, made));
  });
  return new Proxy(exports, {
    get(_, key): unknown {
      if (isReady || key === '__esModule') return Reflect.get(exports, key);
      if (key === 'then') return ready.then.bind(ready);
      throw new Error(
        `The async factory of vi.mock('${name}') has not finished, so '${String(key)}' cannot be ` +
          'read yet. Use await import(), or make the factory synchronous.',
      );
    },
  });
}

export function moduleMocks(registry: Registry, caller: Caller): object {
  const importActual = async (name: string): Promise<unknown> => registry.requireActual(caller, name);

  function doMock(name: string, factory?: Factory | { spy?: boolean }): void {
    if (typeof factory === 'object') {
      throw new TypeError(`Argus does not support vi.mock('${name}', { spy }). Use vi.spyOn() on its exports.`);
    }
    const build = (): object => {
      const made = factory?.(() => importActual(name));
      return made instanceof Promise ? lateExports(name, made) : exportsOf(name, made);
    };
    registry.mock(caller, name, factory === undefined ? {} : { factory: build, virtual: true });
    registry.forgetMock(caller, name);
  }

  return {
    doMock,
    mock(name: string, factory?: Factory): void {
      doMock(name, factory);
      if (factory !== undefined) pendingFactories.push(() => registry.requireMock(caller, name));
    },
    /** The transform awaits this between a file's hoisted mocks and its imports. */
    async settleMocks(): Promise<void> {
      // oxlint-disable-next-line no-await-in-loop -- a factory may import an earlier mock
      for (const build of pendingFactories.splice(0)) await build();
    },
    importActual,
    importMock: async (name: string): Promise<unknown> => registry.requireMock(caller, name),
  };
}
