// Node's streams, from `readable-stream`, and the bridges to web streams that the package lacks.

import { Duplex, Readable, Stream, Transform, Writable, finished } from 'readable-stream/lib/ours/browser';

import { ASYNC_ITERATOR } from './async-iteration';
import { Buffer } from './buffer';
import { lacking } from './lacking';
import type * as Web from './web/streams';

/** A computed specifier keeps a module out of the program until a test asks for it. */
const requireOnDemand = (name: string): unknown => require(name);
const web = (): typeof Web => requireOnDemand('./web/streams') as typeof Web;

// Where the symbol is missing, the package has filed the method under `undefined`.
const iterate: unknown = Reflect.get(Readable.prototype, Symbol.asyncIterator);
Object.defineProperty(Readable.prototype, ASYNC_ITERATOR, { value: iterate, writable: true, configurable: true });

function readableToWeb(source: Readable): Web.ReadableStream {
  let isCancelled = false;
  return new (web().ReadableStream)({
    start(controller) {
      source.pause();
      source.on('data', (chunk: unknown) => {
        if (isCancelled) return;
        controller.enqueue(Buffer.isBuffer(chunk) && !source.readableObjectMode ? new Uint8Array(chunk) : chunk);
      });
      finished(source, { writable: false }, (error) => {
        if (error) controller.error(error);
        else if (!isCancelled) controller.close();
      });
    },
    pull: () => void source.resume(),
    cancel(reason) {
      isCancelled = true;
      source.destroy(reason);
    },
  });
}

function readableFromWeb(source: Web.ReadableStream, options?: object): Readable {
  const reader = source.getReader();
  return new Readable({
    ...options,
    read() {
      reader.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error: unknown) => this.destroy(error),
      );
    },
    destroy(error, done) {
      const finish = (): void => done(error);
      reader.cancel(error).then(finish, finish);
    },
  });
}

Object.assign(Readable, { toWeb: readableToWeb, fromWeb: readableFromWeb });
Object.assign(Writable, lacking('stream.Writable', 'toWeb fromWeb'));
Object.assign(Duplex, lacking('stream.Duplex', 'toWeb fromWeb'));

export { Duplex, Readable, Stream, Transform, Writable };
