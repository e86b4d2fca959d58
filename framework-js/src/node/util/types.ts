// Node asks the engine what a value is. Here its tag or its class has to tell.

import { lacking } from '../internal/lacking';

type Test = (value: unknown) => boolean;

const TAGGED =
  'ArrayBuffer BigInt64Array BigUint64Array DataView Date Float32Array Float64Array Int8Array Int16Array Int32Array ' +
  'Map RegExp Set SharedArrayBuffer Uint8Array Uint8ClampedArray Uint16Array Uint32Array WeakMap WeakSet';
const BOXED = ['BigInt', 'Boolean', 'Number', 'String', 'Symbol'];

function hasTag(...tags: string[]): Test {
  return (value) => typeof value === 'object' && tags.includes(Object.prototype.toString.call(value).slice(8, -1));
}

module.exports = {
  // The syntax that would tell some of these apart is lowered before Hermes sees it.
  ...lacking('util.types', 'isAsyncFunction isGeneratorFunction isModuleNamespaceObject isProxy'),
  ...Object.fromEntries(TAGGED.split(' ').map((name) => [`is${name}`, hasTag(name)])),
  ...Object.fromEntries(BOXED.map((name) => [`is${name}Object`, hasTag(name)])),
  isAnyArrayBuffer: hasTag('ArrayBuffer', 'SharedArrayBuffer'),
  isArgumentsObject: hasTag('Arguments'),
  isArrayBufferView: ArrayBuffer.isView,
  isBoxedPrimitive: hasTag(...BOXED),
  isCryptoKey: hasTag('CryptoKey'),
  isExternal: hasTag('External'),
  isGeneratorObject: hasTag('Generator', 'AsyncGenerator'),
  isKeyObject: hasTag('KeyObject'),
  isMapIterator: hasTag('Map Iterator'),
  isNativeError: hasTag('Error'),
  isPromise: (value: unknown) => value instanceof Promise,
  isSetIterator: hasTag('Set Iterator'),
  isTypedArray: (value: unknown) => ArrayBuffer.isView(value) && !(value instanceof DataView),
};
