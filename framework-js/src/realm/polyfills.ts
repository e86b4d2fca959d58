// Gives a test what the app installs for itself on a device. Each value is made when it is first read.

import type { Registry } from '../modules/registry';
import type { Install } from '../wire';
import { defineLazyGlobal } from './lazy-global';

type Values = typeof import('./polyfill-values');
type Members = Record<string, unknown>;

/** A device has these, and Argus's own are FormatJS already. */
const BUILT_IN_CLASSES = /^Intl\.(?:DateTimeFormat|NumberFormat)$/;

function defineLazyMember(owner: object, key: string, load: () => unknown): void {
  function set(this: object, value: unknown): void {
    Object.defineProperty(this, key, { value, writable: true, configurable: true });
  }
  function get(): unknown {
    const value = load();
    set.call(owner, value);
    return value;
  }
  Object.defineProperty(owner, key, { get, set, configurable: true });
}

/** By a module, how to undo each member that only a run of it can give. One run gives them all. */
const undoings = new Map<string, (() => void)[]>();

function installOne(install: Install, owner: Members, registry: Registry, rootDir: string): void {
  const key = install.path.slice(install.path.lastIndexOf('.') + 1);
  const before = Object.getOwnPropertyDescriptor(owner, key);
  const read = (): unknown => owner[key];
  // A copy of the owner holds the getter too, and a package may install its value only once.
  let value: unknown;
  function undo(): void {
    if (before === undefined) Reflect.deleteProperty(owner, key);
    else Object.defineProperty(owner, key, before);
  }
  const comesWithOthers = owner !== globalThis && 'installer' in install.origin && !install.path.startsWith('Intl.');
  if (comesWithOthers) undoings.set(install.installer, [...(undoings.get(install.installer) ?? []), undo]);
  function load(): unknown {
    // The polyfill must find things as start-up did.
    if (comesWithOthers)
      undoings
        .get(install.installer)!
        .splice(0)
        .forEach((each) => each());
    undo();
    // The test has loaded it too, and it is about to install the value itself.
    if (!('node' in install.origin) && registry.isLoading(install.installer)) return read();
    return (value ??= (require('./polyfill-values') as Values).valueOf(install, read, registry, rootDir));
  }
  if (owner === globalThis) defineLazyGlobal(key, load);
  else defineLazyMember(owner, key, load);
}

/** The `polyfills` setting may name single members of `crypto`, which a device lacks whole. */
function withWholeCrypto(installs: readonly Install[]): readonly Install[] {
  const members = installs.filter((it) => it.path.startsWith('crypto.'));
  const others = installs.filter((it) => !members.includes(it));
  if (members.length === 0 || others.some((it) => it.path === 'crypto' && it.installer === '')) return others;
  const found = others.flatMap((it) => (it.path === 'crypto' && 'node' in it.origin ? it.origin.node : []));
  const named = members.map((it) => it.path.slice('crypto.'.length));
  return [...others, { ...members[0]!, path: 'crypto', origin: { node: [...found, ...named] } }];
}

export function installPolyfills(installs: readonly Install[], registry: Registry, rootDir: string): void {
  for (const install of withWholeCrypto(installs).filter((it) => !BUILT_IN_CLASSES.test(it.path))) {
    const [top, ...rest] = install.path.split('.').slice(0, -1);
    const installUnder = (value: unknown): unknown => {
      installOne(
        install,
        rest.reduce((outer, name) => outer[name] as Members, value as Members),
        registry,
        rootDir,
      );
      return value;
    };
    const loadTop = top === undefined ? undefined : Object.getOwnPropertyDescriptor(globalThis, top)?.get;
    if (loadTop === undefined) installUnder(top === undefined ? globalThis : (globalThis as Members)[top]);
    else defineLazyGlobal(top!, () => installUnder(loadTop()));
  }
}
