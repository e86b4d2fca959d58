// Finds what start-up has installed since it was last looked at. Only what Node has counts, since
// tests written for Jest can count on nothing else.

import { NODE_GLOBALS } from '../node/globals';
import { isOriginalGlobal } from '../realm/lazy-global';

type Members = Record<string, unknown>;

/** A test has no network, whatever the app puts in place of this. */
const NETWORK = 'fetch';
/** Tests keep their `process`, for its `env`, and get the members of the app's. */
const GLOBALS = [...Object.keys(NODE_GLOBALS).filter((it) => it !== 'process'), 'Iterator', '__dirname', '__filename'];

/** A polyfill replaces members of these. The second is what all typed arrays inherit, and Hermes's ignore a subclass. */
const MENDED = ['Intl', 'Uint8Array.__proto__.prototype'];

/** It adds members to these. What replaces one of theirs is mostly a monitor's wrapper. */
const OWNERS = [
  ...['Array', 'ArrayBuffer', 'Map', 'Promise', 'RegExp', 'Set', 'String'].flatMap((it) => [it, `${it}.prototype`]),
  ...['AbortSignal', 'Error', 'JSON', 'Math', 'Number', 'Object', 'Symbol', 'process'],
];

export function valueAt(path: string): unknown {
  return path.split('.').reduce<unknown>((owner, key) => (owner as Members | undefined)?.[key], globalThis);
}

/** The value or the getter, which is not called. */
function holder(owner: object, key: string): unknown {
  const descriptor = Object.getOwnPropertyDescriptor(owner, key);
  return descriptor?.get ?? descriptor?.value;
}

/** Gives a function that lists the paths which have changed since its last call. */
export function watchChanges(): () => string[] {
  const seen = new Map<string, unknown>();
  const lazies = new Set<string>();
  let isWatching = false;
  const owners = OWNERS.map((path) => ({ path, owner: valueAt(path), keys: [] as string[] }));
  // These load when they are first read, which would look like a change.
  Object.getOwnPropertyNames(Intl).forEach((key) => (Intl as unknown as Members)[key]);

  function changes(): string[] {
    const paths: string[] = [];
    function compare(path: string, value: unknown): void {
      if (seen.get(path) === value) return;
      seen.set(path, value);
      // A lazy polyfill replaces itself for whichever module reads it first.
      const isSettling = lazies.delete(path);
      if (value === undefined || path === NETWORK || isOriginalGlobal(path, value)) return;
      if (isWatching && Object.getOwnPropertyDescriptor(globalThis, path)?.get !== undefined) lazies.add(path);
      else if (isSettling) return;
      paths.push(path);
    }
    for (let i = 0; i < GLOBALS.length; i++) compare(GLOBALS[i]!, holder(globalThis, GLOBALS[i]!));
    MENDED.forEach((path) => {
      const owner = valueAt(path) as object;
      Object.getOwnPropertyNames(owner).forEach((key) => compare(`${path}.${key}`, holder(owner, key)));
    });
    owners.forEach((it) => {
      // A polyfill may replace `process` whole.
      const keys = Object.getOwnPropertyNames((it.path === 'process' ? valueAt(it.path) : it.owner) ?? {});
      if (keys.length === it.keys.length) return;
      paths.push(...keys.filter((key) => !it.keys.includes(key)).map((key) => `${it.path}.${key}`));
      it.keys = keys;
    });
    return paths;
  }

  changes();
  isWatching = true;
  return changes;
}
