// Says where a test can get a value that start-up installed.

import { isOriginalGlobal } from '../realm/lazy-global';
import type { Install, Origin } from '../wire';
import { packageOf } from './causes';
import { valueAt } from './changes';
import { inert } from './native';

export interface Loaded {
  readonly name: string;
  readonly importer: string | undefined;
  readonly module: { exports: unknown };
  /** Whether it or its imports used native code while it loaded. */
  readonly hasUsedNative: boolean;
}

export type Sighting = Pick<Install, 'path' | 'installer' | 'afterImport'>;

const isObject = (value: unknown): value is object => Object(value) === value;

/** A getter may load more of the app, so it is not called. */
function exportOf(value: unknown, { name, module: { exports } }: Loaded): Origin | undefined {
  if (exports === value) return { export: [name, null] };
  if (!isObject(exports) || exports === inert || exports === globalThis) return undefined;
  const key = Object.keys(exports).find((it) => Object.getOwnPropertyDescriptor(exports, it)?.value === value);
  return key === undefined ? undefined : { export: [name, key] };
}

/** `loaded` is in the order in which the modules ended, so one that defines a value is before those that pass it on. */
export function describe(sighting: Sighting, loaded: readonly Loaded[]): Install | undefined {
  const { path, installer } = sighting;
  const value = valueAt(path);
  if (value === undefined || isOriginalGlobal(path, value)) return undefined;
  const plainly = (origin: Origin): Install => ({ ...sighting, origin, mayNeedNative: false });
  if (value === inert) return plainly({ node: [] });
  if (!isObject(value)) return plainly({ primitive: JSON.stringify(value) ?? 'null' });
  // Random numbers can only come from native code.
  if (path === 'crypto') return plainly({ node: Object.keys(value) });

  const own = packageOf(installer);
  const start = loaded.findIndex((it) => it.name === installer);
  const isData = (it: Loaded): boolean =>
    own !== undefined && packageOf(it.name) === own && packageOf(it.importer ?? '') !== own;
  const data = path.startsWith('Intl.') ? loaded.slice(start + 1).filter(isData) : [];
  for (const module of data.length === 0 ? loaded : []) {
    const origin = exportOf(value, module);
    if (origin !== undefined) return { ...sighting, origin, mayNeedNative: module.hasUsedNative };
  }
  const mayNeedNative = own !== undefined && loaded[start]?.hasUsedNative === true;
  return { ...sighting, origin: { installer: data.map((it) => it.name) }, mayNeedNative };
}
