// On Hermes 0.12, reading `stack` throws on an object that only inherits from an error. Later
// releases give the stack of that error.
//
// An error is mended when it becomes a prototype, so that making one costs no more than before.
// The transform sends `Custom.prototype = new Error()` through `Object.create` for this reason.

import { define } from '../define';

const { create: createObject, setPrototypeOf: setPrototype } = Object;
const { defineProperty, getOwnPropertyDescriptor, apply } = Reflect;
const RealError = Error;

function mendStack(error: Error): void {
  const descriptor = getOwnPropertyDescriptor(error, 'stack');
  const readStack = descriptor?.get;
  if (readStack === undefined) return;
  defineProperty(error, 'stack', { ...descriptor, get: () => apply(readStack, error, []) });
}

export function allowInheritedStacks(): void {
  define(Object, 'create', function create(prototype: object, properties: PropertyDescriptorMap) {
    if (prototype instanceof RealError) mendStack(prototype);
    return createObject(prototype, properties) as object;
  });
  define(Object, 'setPrototypeOf', function setPrototypeOf(target: object, prototype: object) {
    if (prototype instanceof RealError) mendStack(prototype);
    return setPrototype(target, prototype) as object;
  });
}
