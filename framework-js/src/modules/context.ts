// `require.context`, as Metro has it.

import { ask } from '../channel/ask';

export interface ContextOptions {
  readonly importer: string;
  readonly require: ((specifier: string) => unknown) & { resolve?(specifier: string): string };
  readonly directory: string;
  readonly isRecursive: boolean | undefined;
  readonly filter: RegExp | undefined;
  readonly mode: string | undefined;
}

export function createContext({ importer, require, directory, isRecursive, filter, mode }: ContextOptions): unknown {
  const paths = (ask('context', directory, importer) as string[] | null) ?? [];
  const keys = paths
    .filter((path) => isRecursive !== false || !path.includes('/'))
    .map((path) => `./${path}`)
    .filter((key) => filter === undefined || key.search(filter) !== -1);

  function specifierOf(key: string): string {
    if (keys.includes(key)) return directory.replace(/\/$/, '') + key.slice(1);
    const message = `Cannot find module '${key}' in the context '${directory}' of '${importer}'`;
    throw Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' });
  }

  const load = (key: string): unknown => require(specifierOf(key));
  const context = mode === undefined || mode === 'sync' ? load : async (key: string) => load(key);
  return Object.assign(context, {
    keys: () => [...keys],
    resolve: (key: string) => require.resolve!(specifierOf(key)),
    id: directory,
  });
}
