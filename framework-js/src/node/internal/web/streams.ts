import { ReadableStream } from 'web-streams-polyfill';

import { realTimers } from '../../../loop/loop';
import { ASYNC_ITERATOR } from '../async-iteration';

export * from 'web-streams-polyfill';

const { values } = ReadableStream.prototype;
Object.defineProperty(ReadableStream.prototype, ASYNC_ITERATOR, { value: values, writable: true, configurable: true });

// The package keeps the `queueMicrotask` that its first stream finds. Fake timers must not stop
// streams, so that stream is made here, with the real one.
const present = Object.getOwnPropertyDescriptor(globalThis, 'queueMicrotask');
Object.defineProperty(globalThis, 'queueMicrotask', { value: realTimers.queueMicrotask, configurable: true });
void new ReadableStream({ start() {}, pull() {} });
if (present === undefined) Reflect.deleteProperty(globalThis, 'queueMicrotask');
else Object.defineProperty(globalThis, 'queueMicrotask', present);
