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

export function installPolyfills(installs: readonly Install[], registry: Registry, rootDir: string): void {
  for (const install of installs.filter((it) => !BUILT_IN_CLASSES.test(it.path))) {
    const path = install.path.split('.');
    const key = path.pop()!;
    if (path[0] === 'crypto') {
      const members = installs
        .filter((it) => it.path.startsWith('crypto.'))
        .map((it) => it.path.slice('crypto.'.length));
      if (!installs.some((it) => it.path === 'crypto')) {
        installPolyfills([{ ...install, path: 'crypto', origin: { node: members } }], registry, rootDir);
      }
      continue;
    }
    const owner = path.reduce((outer, name) => outer[name] as Members, globalThis as Members);
    const before = Object.getOwnPropertyDescriptor(owner, key);
    // A copy of the owner holds the getter too, and a package may install its value only once.
    let value: unknown;
    function load(): unknown {
      // The polyfill must find things as start-up did.
      if (before === undefined) Reflect.deleteProperty(owner, key);
      else Object.defineProperty(owner, key, before);
      return (value ??= (require('./polyfill-values') as Values).valueOf(install, () => owner[key], registry, rootDir));
    }
    if (path.length === 0) defineLazyGlobal(key, load);
    else defineLazyMember(owner, key, load);
  }
}
