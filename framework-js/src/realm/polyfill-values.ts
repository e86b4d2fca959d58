// Makes the value of a polyfill: the app's own, unless that needs native code.

import { isFirstParty } from '../modules/paths';
import type { Registry } from '../modules/registry';
import { asApp, callerAt } from '../modules/resolver';
import { NODE_GLOBALS } from '../node/globals';
import type { Install } from '../wire';

type Members = Record<PropertyKey, unknown>;
type Read = () => unknown;

function nodeGlobal(path: string, members: readonly string[]): unknown {
  const [name, named, deeper] = path.split('.');
  const load = deeper === undefined ? (NODE_GLOBALS as Record<string, Read | undefined>)[name!] : undefined;
  if (load === undefined) throw new Error(`Argus cannot supply the polyfill for "${path}". Import it in a setup file.`);
  const whole = load() as Members;
  const bound = (member: unknown): unknown => (typeof member === 'function' ? member.bind(whole) : member);
  if (named !== undefined) return bound(whole[named]);
  return members.length === 0 ? whole : Object.fromEntries(members.map((key) => [key, bound(whole[key])]));
}

/** For a class of `Intl` that the `polyfills` setting names. It starts with the data for English. */
function formatJsClass(path: string, read: Read, registry: Registry, rootDir: string): unknown {
  const project = {
    ...callerAt(rootDir === '' ? 'package.json' : `${rootDir}/package.json`),
    isFromApp: true,
    isTooling: asApp,
  };
  const load = (file: string): unknown =>
    registry.requireActual(project, `@formatjs/intl-${path.slice('Intl.'.length).toLowerCase()}/${file}.js`);
  load('polyfill-force');
  const made = read() as object;
  if ('__addLocaleData' in made) load('locale-data/en');
  return made;
}

/** Runs a module again for what it installs, and undoes what else it does to the globals. */
function reinstall(run: () => void, read: Read): unknown {
  const process = (globalThis as unknown as { process: Members }).process;
  const [before, env] = [Object.getOwnPropertyDescriptors(globalThis) as PropertyDescriptorMap, process['env']];
  process['env'] = Object.create(env as object, { NODE_ENV: { value: 'production', writable: true } });
  try {
    run();
    return read();
  } finally {
    process['env'] = env;
    for (const key of Object.getOwnPropertyNames(globalThis)) {
      if (before[key] === undefined) Reflect.deleteProperty(globalThis, key);
      else Reflect.defineProperty(globalThis, key, before[key]);
    }
  }
}

/**
 * A file of the project that installs a polyfill mostly starts the whole app too. So while it runs,
 * its imports do nothing. The functions that it has made get the real ones.
 */
function runAlone(installer: string, read: Read, registry: Registry): void {
  let isRunning = true;
  function standIn(real: Read): unknown {
    return new Proxy(Object.bind(null), {
      get(_, key) {
        if (key === '__esModule' || typeof key === 'symbol')
          return key === Symbol.toPrimitive ? () => '' : key === '__esModule' || undefined;
        const member = (): unknown => {
          const exports = real() as Members;
          return key === 'default' && exports['__esModule'] !== true ? exports : exports[key];
        };
        return isRunning ? standIn(member) : member();
      },
      apply: (_, self, args) => (isRunning ? standIn(() => undefined) : Reflect.apply(real() as Read, self, args)),
      construct: (_, args) =>
        (isRunning ? standIn(() => undefined) : Reflect.construct(real() as Read, args)) as object,
    });
  }
  try {
    registry.evaluate(installer, (specifier, load) =>
      /^react-native(?:\/|$)/.test(specifier) ? load() : standIn(load),
    );
  } catch (error) {
    if (read() === undefined) throw error;
  } finally {
    isRunning = false;
  }
}

/** `read` gives what stands at the install's path now. */
export function valueOf(
  { path, installer, origin, mayNeedNative }: Install,
  read: Read,
  registry: Registry,
  rootDir: string,
): unknown {
  if ('primitive' in origin) return JSON.parse(origin.primitive);
  if ('node' in origin) {
    return path.startsWith('Intl.') ? formatJsClass(path, read, registry, rootDir) : nodeGlobal(path, origin.node);
  }
  try {
    if ('export' in origin) {
      const [name, key] = origin.export;
      const exports = registry.loadAsApp(name) as Members;
      return key === null ? exports : exports[key];
    }
    return reinstall(() => {
      if (isFirstParty(installer)) runAlone(installer, read, registry);
      else [installer, ...origin.installer].forEach((name) => registry.evaluate(name));
    }, read);
  } catch (error) {
    if (mayNeedNative && path in NODE_GLOBALS) return nodeGlobal(path, []);
    throw error;
  }
}
