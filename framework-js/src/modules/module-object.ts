// The `module` and the `require` that a module's code gets, and the call of that code. Tooling's are
// Jest's, and the app's are Metro's.

import { define, put } from '../channel/primordials';
import type { Definition, Factory } from '../program';
import { filenameOf, folderOf } from './paths';
import type { Caller } from './resolver';

type Require = (specifier: string) => unknown;

/** The members of Jest's `require` and `module` that only the registry can give. */
export interface NodeMembers {
  readonly require: Require;
  readonly resolve: (specifier: string, options?: object) => string;
  readonly cache: unknown;
  main: unknown;
  loaded: boolean;
}

interface Facts {
  readonly caller: Caller;
  readonly members: NodeMembers;
  readonly metroId: number;
}

interface Module {
  exports: unknown;
  readonly [FACTS]: Facts;
}

const FACTS = Symbol('facts');
const { create, setPrototypeOf, prototype: objectPrototype } = Object;
const modulePrototype = {};
const requirePrototype = create(Function.prototype) as object;
let moduleCount = 0;

/** It is worked out on use, so that most results depend neither on a role nor on where the project is. */
function defineByRole(
  prototype: object,
  key: string,
  forTooling: (facts: Facts) => unknown,
  forApp?: (facts: Facts) => unknown,
): void {
  define(prototype, key, {
    get(this: Module): unknown {
      const facts = this[FACTS];
      return facts.caller.isTooling() ? forTooling(facts) : forApp?.(facts);
    },
    set(this: Module, value: unknown): void {
      put(this, key, value);
    },
  });
}

/** React's `act`, which only tests call, gets its `setImmediate` through `module.require`. */
const HOLDS_ACT = /(?:^|\/)node_modules\/react(?:-dom|-test-renderer)?\//;
const timersForAct = ({ caller }: Facts): unknown =>
  HOLDS_ACT.test(caller.name) ? (): unknown => require('../node/timers') : undefined;

const filename = ({ caller }: Facts): string => filenameOf(caller.name);
defineByRole(modulePrototype, 'id', filename, (facts) => facts.metroId);
defineByRole(modulePrototype, 'filename', filename);
defineByRole(modulePrototype, 'path', (facts) => folderOf(filename(facts)));
defineByRole(modulePrototype, 'loaded', ({ members }) => members.loaded);
defineByRole(modulePrototype, 'require', ({ members }) => members.require, timersForAct);
defineByRole(requirePrototype, 'resolve', ({ members }) => members.resolve);
defineByRole(requirePrototype, 'cache', ({ members }) => members.cache);
defineByRole(requirePrototype, 'main', ({ members }) => members.main);

/** It also gives `members.require` its own members. */
export function createModule(caller: Caller, members: NodeMembers, awaitTopLevel: unknown): Module {
  const facts = { caller, members, metroId: moduleCount++ };
  (setPrototypeOf(members.require, requirePrototype) as { [FACTS]: Facts })[FACTS] = facts;
  const module = { __proto__: modulePrototype, exports: undefined, awaitTopLevel, [FACTS]: facts };
  return module;
}

export function hasLoaded(module: object): boolean {
  return (module as Partial<Module>)[FACTS]?.members.loaded ?? true;
}

export function refuseTopLevelAwait(this: Module): never {
  throw new Error(
    `${this[FACTS].caller.name} uses await outside a function. Hermes and Metro do not support that, and ` +
      'Argus allows it only in a test file or a setup file. Move it into an async function.',
  );
}

/**
 * Calls a factory with `exports` as its `this`. Hermes 0.12 allows only 128 nested calls through
 * `call` or `apply`, and a chain of imports can be longer, so this is a method call. The method is
 * inherited, and the prototype is put right while the arguments are evaluated.
 */
export function runFactory(definition: Definition, module: Module, jest: unknown, scope: object | undefined): void {
  const exports = create({ factory: definition[1] }) as { factory: Factory };
  module.exports = exports;
  exports.factory(module, setPrototypeOf(exports, objectPrototype), module[FACTS].members.require, jest, scope);
}

/** Metro gives a module no `this`, so that of a script is the global object. Old polyfills count on it. */
export function runBundled([, factory]: Definition, module: Module): void {
  module.exports = {};
  (factory as OmitThisParameter<Factory>)(module, module.exports, module[FACTS].members.require);
}
