// The globals that Jest's Node environment has and a device may lack. Tooling gets them as names in
// its own scope, so `globalThis` stays the device's.

import { isOriginalGlobal } from '../realm/lazy-global';
import { needsNode } from '../realm/needs-node';
import { nodeProcess } from '../realm/process';
import { lacking } from './internal/lacking';

type Exports = Record<string, unknown>;
type Loader = () => unknown;

/** The specifier is computed, so a sealed program does not hold the module until a test asks for it. */
function from<Name extends string>(specifier: string, ...names: Name[]): Record<Name, Loader> {
  const entries = names.map((name) => [name, () => (require(specifier) as Exports)[name]]);
  return Object.fromEntries(entries) as Record<Name, Loader>;
}

function fetch(): never {
  return needsNode('fetch()');
}

const webAssembly = lacking(
  'WebAssembly',
  `compile compileStreaming instantiate instantiateStreaming validate
   CompileError Global Instance LinkError Memory Module RuntimeError Table`,
);

export const NODE_GLOBALS = {
  ...from('../engine/globals', 'atob', 'btoa', 'FinalizationRegistry'),
  ...from('./internal/buffer', 'Buffer'),
  ...from('./internal/web/clone', 'structuredClone'),
  ...from('./internal/web/compression', 'CompressionStream', 'DecompressionStream'),
  ...from('./internal/web/crypto', 'crypto'),
  ...from('./internal/web/dom-exception', 'DOMException'),
  ...from('./internal/web/text', 'TextDecoder', 'TextEncoder'),
  ...from('./internal/web/text-streams', 'TextDecoderStream', 'TextEncoderStream'),
  ...from('./internal/web/abort', 'AbortController', 'AbortSignal'),
  ...from('./internal/web/blob', 'Blob', 'File'),
  ...from('./internal/web/channels', 'BroadcastChannel', 'MessageChannel', 'MessagePort'),
  ...from('./internal/web/events', 'CustomEvent', 'Event', 'EventTarget', 'MessageEvent'),
  ...from('./internal/web/form-data', 'FormData'),
  ...from('./internal/web/headers', 'Headers'),
  ...from('./internal/web/request', 'Request'),
  ...from('./internal/web/response', 'Response'),
  ...from('whatwg-url-minimum', 'URL', 'URLSearchParams'),
  ...from(
    './internal/web/streams',
    'ByteLengthQueuingStrategy',
    'CountQueuingStrategy',
    'ReadableByteStreamController',
    'ReadableStream',
    'ReadableStreamBYOBReader',
    'ReadableStreamBYOBRequest',
    'ReadableStreamDefaultController',
    'ReadableStreamDefaultReader',
    'TransformStream',
    'TransformStreamDefaultController',
    'WritableStream',
    'WritableStreamDefaultController',
    'WritableStreamDefaultWriter',
  ),
  ...from('./internal/web/xhr', 'Document', 'XMLHttpRequestUpload'),
  fetch: (): unknown => fetch,
  process: (): unknown => nodeProcess,
  WebAssembly: (): unknown => webAssembly,
};

/** A device has lesser kinds of these classes: no streams, no reason for an abort, a partial URL. */
const LESSER_ON_DEVICES =
  /^(?:Abort(?:Controller|Signal)|Blob|Event(?:Target)?|File|FormData|Headers|Request|Response|URL(?:SearchParams)?)$/;

/** Node lacks these too. They are only for the packages that intercept the device's `XMLHttpRequest`. */
const BESIDE_XHR = /^(?:Document|XMLHttpRequestUpload)$/;

/**
 * What `name` means in a module of tooling. A global of that name wins, so that a test and the app
 * share one class, and a test can replace it. But a package such as msw is written against the
 * standard's classes, and gets Node's for as long as the global is the device's lesser kind.
 */
export function toolingGlobal(name: string, isPackage: boolean): unknown {
  const present = (globalThis as Exports)[name];
  if (BESIDE_XHR.test(name) && !(isPackage && 'XMLHttpRequest' in globalThis)) return present;
  // A lazy global is undefined while it loads. Its polyfill must not take Node's for the engine's own.
  if (present === undefined && Object.getOwnPropertyDescriptor(globalThis, name)?.get !== undefined) return undefined;
  const isLesser = isPackage && isOriginalGlobal(name, present) && LESSER_ON_DEVICES.test(name);
  return present === undefined || isLesser ? (NODE_GLOBALS as Record<string, Loader>)[name]!() : present;
}
