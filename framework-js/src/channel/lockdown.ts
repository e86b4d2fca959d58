// Locks the few built-ins through which a test could turn a rejection into a pass. `await` is
// lowered to generators and to Hermes's `Promise`, which is JavaScript with public state, so
// capturing the originals is not enough for these.

import { currentThen } from '../loop/context';
import { noteLog } from './notes';
import { define, each, getPrototypeOf, isObject, objectKeys, put, realm } from './primordials';

export interface PromiseHooks {
  handled(promise: object): void;
  rejected(promise: object, reason: unknown): void;
}

/** Hermes's shell adds these. They end the VM, write files, run bytecode or print, and no device has them. */
const SHELL_GLOBALS = ['quit', 'loadSegment', 'createHeapSnapshot', '$262', 'alert'];

/** `Promise.resolve` returns one shared promise for each of these. */
const SHARED_VALUES = [undefined, null, true, false, 0, ''];

/**
 * An accessor, because a read-only property would also stop every object that inherits it from
 * having its own, as in lodash's `_.bind = bind`.
 */
function lock(target: object, key: string, label: string, get: () => unknown): void {
  let hasWarned = false;
  define(target, key, {
    configurable: false,
    enumerable: false,
    get,
    set(this: object, value: unknown): void {
      if (this !== target) {
        put(this, key, value);
      } else if (!hasWarned && value !== get()) {
        hasWarned = true;
        noteLog('warn', 'Argus keeps ' + label + ' locked, and ignored an assignment to it.');
      }
    },
  });
}

function lockValue(target: object, key: string, owner: string): void {
  const value = (target as Record<string, unknown>)[key];
  lock(target, key, owner + '.' + key, () => value);
}

/** Shadows each field on the prototype, so that no accessor on `Object.prototype` can catch it. */
function pinFields(instance: object): void {
  each(objectKeys(instance), (key) => {
    define(getPrototypeOf(instance) as object, key, { value: undefined, writable: true });
  });
}

function lockPromise(hooks: PromiseHooks): void {
  const pending = new Promise(() => {});
  void pending.then();
  pinFields(pending);
  // The one object that it now holds is the record of that reaction.
  each(Object.values(pending).filter(isObject), pinFields);

  // The names of the two hooks are minified, and differ between engines. Their order does not.
  const statics = Promise as unknown as Record<string, unknown>;
  const hookNames = objectKeys(statics).filter((key) => statics[key] === null);
  const [handled, rejected] = hookNames;
  if (handled === undefined || rejected === undefined || hookNames.length > 2) {
    throw new Error('Argus does not know the Promise of this VM, so it cannot see rejections.');
  }
  lock(Promise, handled, "Promise's tracking hook", () => hooks.handled);
  lock(Promise, rejected, "Promise's rejection hook", () => hooks.rejected);

  lockValue(Promise, 'resolve', 'Promise');
  lockValue(Promise.prototype, 'constructor', 'Promise.prototype');
  lock(Promise.prototype, 'then', 'Promise.prototype.then', currentThen);
  each(SHARED_VALUES, (value) => {
    lock(Promise.resolve(value), 'then', "a shared promise's then", currentThen);
    define(Promise.resolve(value), 'constructor', { value: Promise });
  });
}

export function lockDown(hooks: PromiseHooks): void {
  lockPromise(hooks);
  const generators = getPrototypeOf(function* (): Generator {}.prototype) as object;
  lockValue(generators, 'next', 'Generator.prototype');
  lockValue(generators, 'throw', 'Generator.prototype');
  lockValue(Function.prototype, 'apply', 'Function.prototype');
  lockValue(Function.prototype, 'bind', 'Function.prototype');
  each(SHELL_GLOBALS, (name) => Reflect.deleteProperty(realm, name));
}
