// The `jest` object. Every module has its own, because specifiers resolve from the caller.

import { noteSeedRead } from '../channel/findings';
import { turn } from '../realm/random';
import { RealProxy, appendAll, apply, bare, each, hasOwn, list, objectKeys, put } from '../channel/primordials';
import type { Registry } from '../modules/registry';
import type { Caller } from '../modules/resolver';
import type { Dialect, Settings } from '../wire';
import { setDefaultTimeout, setRetries } from '../runner/state';
import { CLOCK_METHODS, fakeTimers, timerOptions } from '../timers/index';
import { mocker } from './mocker';
import { clearAllMocks, resetAllMocks, resetModules, restoreAllMocks } from './resets';

export type Jest = Record<string, (...args: unknown[]) => unknown>;
type Method = (caller: Caller, ...args: never[]) => unknown;

const create = Object.create;

/** The methods that only the other major has. */
const ABSENT: Readonly<Record<Dialect, readonly string[]>> = {
  jest29: ['advanceTimersToNextFrame', 'onGenerateMock', 'setTimerTickMode', 'unstable_unmockModule'],
  jest30: ['genMockFromModule'],
  vitest: [],
};

/** The methods that return `jest`, for chaining. */
function commands({ config }: Settings, registry: Registry): Record<string, Method> {
  const { policy } = registry;
  const mock = (caller: Caller, name: string, factory?: () => unknown, options?: { virtual?: boolean }): void => {
    // A call that is hoisted above the variable with its name mocks nothing, as under Jest.
    if (name !== undefined)
      registry.mock(caller, name, { factory, virtual: factory !== undefined && options?.virtual });
  };
  const unmock = (caller: Caller, name: string): unknown => policy.explicit.set(registry.identify(caller, name), false);
  const enableAutomock = (): unknown => (policy.automock = true);
  const disableAutomock = (): unknown => (policy.automock = false);
  return {
    mock,
    doMock: mock,
    unmock,
    dontMock: unmock,
    deepUnmock(caller, name: string) {
      unmock(caller, name);
      policy.deeplyUnmocked.add(registry.identify(caller, name));
    },
    setMock: (caller, name: string, exports: unknown) => mock(caller, name, () => exports),
    enableAutomock,
    autoMockOn: enableAutomock,
    disableAutomock,
    autoMockOff: disableAutomock,
    onGenerateMock: (_, listener: () => unknown) => registry.onGenerateMock(listener),
    resetModules: () => resetModules(registry),
    isolateModules(_, body: () => void) {
      const leave = registry.isolate('isolateModules');
      try {
        body();
      } finally {
        leave();
      }
    },
    clearAllMocks,
    resetAllMocks,
    restoreAllMocks,
    useFakeTimers: (_, given?: unknown) => fakeTimers(config).useFakeTimers(timerOptions(config, given)),
    useRealTimers: () => fakeTimers(config).useRealTimers(),
    setTimerTickMode: (_, mode: never) => fakeTimers(config).setTimerTickMode(mode),
    setTimeout: (_, milliseconds: number) => setDefaultTimeout(milliseconds),
    retryTimes: (_, count: number, options: never) => setRetries(count, options),
  };
}

/** The methods that return a value which depends on the caller. */
function queries(registry: Registry): Record<string, Method> {
  return {
    requireActual: registry.requireActual,
    requireMock: registry.requireMock,
    createMockFromModule: registry.generateMock,
    genMockFromModule: registry.generateMock,
  };
}

function refuseEsmMock(name: string): () => never {
  return () => {
    throw new Error(
      `Argus does not support jest.${name}(), because it runs ES modules as CommonJS. ` +
        'Use jest.mock(), jest.doMock() or jest.unmock(), which also apply to import and import().',
    );
  };
}

function sharedMethods({ config }: Settings, registry: Registry): Record<string, unknown> {
  const methods: Record<string, unknown> = {
    fn: (implementation?: () => unknown) => mocker().fn(implementation),
    spyOn: (object: never, key: never, accessType: never) => mocker().spyOn(object, key, accessType),
    replaceProperty: (object: never, key: never, value: never) => mocker().replaceProperty(object, key, value),
    isMockFunction: (value: unknown) => mocker().isMockFunction(value),
    mocked: (value: unknown) => value,
    isolateModulesAsync: (body: () => unknown) =>
      new Promise((resolve) => {
        const leave = registry.isolate('isolateModulesAsync');
        resolve(new Promise((settle) => settle(body())).finally(leave));
      }).then(() => undefined),
    getSeed() {
      noteSeedRead();
      return turn().seed;
    },
    // The VM ends with the file.
    isEnvironmentTornDown: () => false,
    unstable_mockModule: refuseEsmMock('unstable_mockModule'),
    unstable_unmockModule: refuseEsmMock('unstable_unmockModule'),
  };
  for (const name of CLOCK_METHODS) {
    methods[name] = function (): unknown {
      return fakeTimers(config)[name](arguments[0] as never);
    };
  }
  return methods;
}

/** The traps of an object that makes each of its methods when something first looks at it. */
interface Unfilled extends ProxyHandler<object> {
  /** Absent once the object has all its methods. */
  addMethod: ((name: string) => void) | undefined;
  methodNames: readonly string[];
}

const fillingTraps = create(null) as Record<string, unknown>;
fillingTraps['get'] = function (this: Unfilled, methods: Record<PropertyKey, unknown>, name: PropertyKey): unknown {
  if (typeof name === 'string') this.addMethod?.(name);
  return methods[name];
};
for (const trap of ['set', 'has', 'ownKeys', 'getOwnPropertyDescriptor', 'defineProperty', 'deleteProperty'] as const) {
  const forward = Reflect[trap];
  fillingTraps[trap] = function (this: Unfilled): unknown {
    const { addMethod } = this;
    this.addMethod = undefined;
    if (addMethod !== undefined) each(this.methodNames, addMethod);
    return apply(forward, undefined, arguments);
  };
}

export function createJestFactory(settings: Settings, registry: Registry): (caller: Caller) => Jest {
  const shared = bare(sharedMethods(settings, registry));
  const chaining = bare(commands(settings, registry));
  const answering = bare(queries(registry));
  for (const name of ABSENT[settings.config.dialect]) {
    for (const methods of [shared, chaining, answering]) delete methods[name];
  }
  const methodNames = objectKeys(shared).concat(objectKeys(chaining), objectKeys(answering));

  // The methods are the object's own and need no `this`, so they can be spread. They read
  // `arguments`, because a hook takes a function that declares a parameter to want `done`.
  function methodOf(name: string, caller: Caller, jest: Jest): unknown {
    const command = chaining[name];
    if (command !== undefined) {
      return function (): Jest {
        callFor(caller, command, arguments);
        return jest;
      };
    }
    const query = answering[name];
    if (query === undefined) return shared[name];
    return function (): unknown {
      return callFor(caller, query, arguments);
    };
  }

  // Every module has a `jest`. Few use it, and those use few of its methods.
  return (caller) => {
    const methods = {};
    const handler = create(fillingTraps) as Unfilled;
    const jest = new RealProxy(methods, handler) as Jest;
    handler.methodNames = methodNames;
    handler.addMethod = (name) => {
      const method = hasOwn(methods, name) ? undefined : methodOf(name, caller, jest);
      if (method !== undefined) put(methods, name, method);
    };
    return jest;
  };
}

function callFor(caller: Caller, method: Method, args: IArguments): unknown {
  return apply(method, undefined, appendAll(appendAll(list(), [caller]), args));
}
