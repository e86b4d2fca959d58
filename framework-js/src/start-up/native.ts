// Native code as the app's start-up meets it here: it has every member, takes every call, and
// never answers. So start-up reaches no network, no disk and no device.

/** Each answer is true, so a loop that waits for a false one would not end. */
const MOST_USES = 200_000;

/** How often native code has been used. */
export const native = { uses: 0, limit: MOST_USES };

function use(): unknown {
  if (++native.uses < native.limit) return inert;
  native.limit += MOST_USES;
  throw new Error('It waits for an answer from native code.');
}

function member(_: object, key: PropertyKey): unknown {
  use();
  if (key === Symbol.toPrimitive) return (hint: string) => (hint === 'number' ? 0 : '');
  if (key === Symbol.iterator) return () => [].values();
  if (key === Symbol.hasInstance) return () => false;
  return typeof key === 'symbol' ? undefined : inert;
}

// A bound function can be called and constructed, and has no `prototype` that the proxy must report.
export const inert: object = new Proxy(Object.bind(null), {
  get: member,
  has: () => true,
  set: () => true,
  apply: use,
  construct: use as () => object,
});

const everyMember = new Proxy({}, { get: (base, key) => (key in base ? Reflect.get(base, key) : member(base, key)) });

/** For a module that may pass on all the exports of an inert one, whose names are not known. */
export function makeRestInert(exports: unknown): void {
  if ((exports as { __esModule?: unknown } | undefined)?.__esModule === true)
    Reflect.setPrototypeOf(exports as object, everyMember);
}

/** With no native module for them, React Native's feature flags have their defaults. */
const nativeModule = (name: PropertyKey): unknown => (/FeatureFlags/.test(String(name)) ? null : use());

const never = (): number => 0;

/** What a device's runtime has installed before it runs the bundle. */
export function installNativeCode(): void {
  Object.assign(globalThis, {
    __DEV__: false,
    __turboModuleProxy: nativeModule,
    nativeModuleProxy: new Proxy({}, { get: (_, name) => nativeModule(name) }),
    nativeFabricUIManager: inert,
    __nativeComponentRegistry__hasComponent: inert,
    expo: inert,
    ErrorUtils: inert,
    RN$Bridgeless: true,
    RN$registerCallableModule: never,
    // Start-up ends before any timer is due.
    setTimeout: never,
    setInterval: never,
    setImmediate: never,
    requestAnimationFrame: never,
    requestIdleCallback: never,
    cancelAnimationFrame: never,
  });
  Reflect.deleteProperty((globalThis as { process?: { env: object } }).process!.env, 'JEST_WORKER_ID');
}
