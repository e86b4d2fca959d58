// Hermes 0.12 notes "every property is read-only" on the shape of a frozen object, and shapes that
// grow from it inherit the note. All shapes grow from the empty one. So once anyone has frozen `{}`,
// as React does, `Object.freeze` leaves new objects writable. These versions keep empty objects away
// from the VM's own.

import { define } from '../define';

const { hasOwn, isExtensible, preventExtensions } = Object;
const { isArray } = Array;
const { ownKeys } = Reflect;

function isEmptyObject(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || isArray(value)) return false;
  // This finds a key of most objects without making a list of them.
  for (const key in value) {
    if (hasOwn(value, key)) return false;
  }
  return ownKeys(value).length === 0;
}

const { freeze, isFrozen, isSealed, seal } = Object;

const methods = {
  freeze: (value: unknown): unknown => (isEmptyObject(value) ? preventExtensions(value) : freeze(value)),
  seal: (value: unknown): unknown => (isEmptyObject(value) ? preventExtensions(value) : seal(value)),
  isFrozen: (value: unknown): boolean => (isEmptyObject(value) ? !isExtensible(value) : isFrozen(value)),
  isSealed: (value: unknown): boolean => (isEmptyObject(value) ? !isExtensible(value) : isSealed(value)),
};

export function keepFreezingSound(): void {
  for (const name in methods) define(Object, name, methods[name as keyof typeof methods]);
}
