// Legacy Hermes gives each strict function its own `caller` and `arguments`, which throw when they
// are read. So code that walks every property, as a deep freeze does, fails there and not on V1.

import { define } from '../define';

const listNames = Object.getOwnPropertyNames;
const describe = Object.getOwnPropertyDescriptor;

function isRestricted(target: object, name: string): boolean {
  if (name !== 'caller' && name !== 'arguments') return false;
  const descriptor = describe(target, name);
  return descriptor?.get !== undefined && descriptor.configurable === false;
}

/** They cannot be deleted, so they are left out of the list. */
export function hideRestrictedProperties(): void {
  define(Object, 'getOwnPropertyNames', function getOwnPropertyNames(target: unknown): string[] {
    const names = listNames(target);
    if (typeof target !== 'function') return names;
    return names.filter((name) => !isRestricted(target, name));
  });
}
