// Jest's packages are ordinary code: they break, or lie, when a built-in has been replaced. This
// puts the originals back while such code runs, then restores what the test had done.

import {
  append,
  bare,
  define,
  deleteProperty,
  describeProperty,
  each,
  getPrototypeOf,
  hasOwn,
  list,
  ownKeys,
  realm,
} from './primordials';
import type { List } from './primordials';

interface Property {
  readonly target: object;
  readonly key: PropertyKey;
  /** `undefined` for a property that is absent. */
  readonly descriptor: PropertyDescriptor | undefined;
}

/** A property as a test should first see it. */
interface Original extends Property {
  readonly value: unknown;
  readonly get: unknown;
}

const GLOBALS = ['Object', 'Array', 'String', 'RegExp', 'Symbol', 'Error', 'Map', 'Set', 'JSON'];
const objectPrototype = Object.prototype;
const arrayPrototype = Array.prototype;
const originals = list<Original>();
const objectPrototypeKeys = bare<Record<PropertyKey, true>>({});

function propertyOf(target: object, key: PropertyKey): Property {
  const descriptor = describeProperty(target, key);
  return { target, key, descriptor: descriptor && bare(descriptor) };
}

/** Call it once the built-ins are as a test should first see them. */
export function rememberBuiltins(): void {
  const iterators = [[].values(), new Map().values(), new Set().values()].map(getPrototypeOf);
  const classes = [Object, Array, String, RegExp, Function, Map, Set, WeakMap, WeakSet];
  const prototypes = classes.map((constructor) => constructor.prototype as object);
  each(prototypes.concat(iterators as object[], Object, Array, JSON, Reflect), (target) =>
    remember(target, ownKeys(target)),
  );
  remember(realm, GLOBALS);
  each(ownKeys(objectPrototype), (key) => (objectPrototypeKeys[key] = true));
}

/** This runs for hundreds of properties in every file, and no test has changed a prototype yet. */
function remember(target: object, keys: readonly PropertyKey[]): void {
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i]!;
    const descriptor = describeProperty(target, key)!;
    if (descriptor.configurable !== true) continue;
    originals[originals.length] = { target, key, descriptor, value: descriptor.value, get: descriptor.get };
  }
}

function set(property: Property): void {
  if (property.descriptor === undefined) deleteProperty(property.target, property.key);
  else define(property.target, property.key, bare(property.descriptor));
}

function isIntact(original: Original): boolean {
  try {
    // A plain read is several times faster than a descriptor, and this runs for each property.
    return original.get === undefined
      ? (original.target as Record<PropertyKey, unknown>)[original.key] === original.value
      : propertyOf(original.target, original.key).descriptor?.get === original.get;
  } catch {
    return false;
  }
}

/** What was made non-configurable cannot be undone, and stays. */
function undoTampering(): List<Property> {
  const tampered = list<Property>();
  const hide = (target: object, key: PropertyKey): void => {
    append(tampered, propertyOf(target, key));
    deleteProperty(target, key);
  };
  each(ownKeys(objectPrototype), (key) => {
    if (objectPrototypeKeys[key] !== true) hide(objectPrototype, key);
  });
  // Every array in a message would be shown as whatever this returns.
  if (hasOwn(arrayPrototype, 'toJSON')) hide(arrayPrototype, 'toJSON');
  if (arrayPrototype.length > 0) {
    each(ownKeys(arrayPrototype), (key) => {
      if (typeof key === 'string' && +key >= 0) hide(arrayPrototype, key);
    });
  }
  for (let i = 0; i < originals.length; i++) {
    const original = originals[i] as Original;
    if (isIntact(original)) continue;
    append(tampered, propertyOf(original.target, original.key));
    set(original);
  }
  return tampered;
}

export function withPristineBuiltins<T>(action: () => T): T {
  const tampered = undoTampering();
  try {
    return action();
  } finally {
    for (let i = tampered.length - 1; i >= 0; i--) set(tampered[i] as Property);
  }
}
