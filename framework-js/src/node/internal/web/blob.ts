import { now } from '../../../loop/clock';
import { Buffer, toBuffer } from '../buffer';
import type * as Streams from './streams';

export const BYTES = Symbol('bytes');

export function isBinary(value: unknown): value is ArrayBuffer | ArrayBufferView {
  return value instanceof ArrayBuffer || ArrayBuffer.isView(value);
}

/** A stream of a copy of `bytes`. */
export function streamOf(bytes: Uint8Array): Streams.ReadableStream<Uint8Array> {
  const { ReadableStream } = require('./streams') as typeof Streams;
  return new ReadableStream({
    start(controller) {
      if (bytes.length > 0) controller.enqueue(new Uint8Array(bytes));
      controller.close();
    },
  });
}

function bytesOf(part: unknown): Buffer {
  return part instanceof Blob ? part[BYTES] : toBuffer(isBinary(part) ? part : String(part));
}

export class Blob {
  declare readonly [BYTES]: Buffer;
  readonly type: string;

  constructor(parts: Iterable<unknown> = [], options: { type?: string | undefined } = {}) {
    this[BYTES] = Buffer.concat(Array.from(parts, bytesOf));
    this.type = (options.type ?? '').toLowerCase();
  }

  get size(): number {
    return this[BYTES].length;
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([this[BYTES].subarray(start, end)], { type });
  }

  stream(): Streams.ReadableStream<Uint8Array> {
    return streamOf(this[BYTES]);
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(this[BYTES]);
  }

  async arrayBuffer(): Promise<ArrayBufferLike> {
    return new Uint8Array(this[BYTES]).buffer;
  }

  async text(): Promise<string> {
    return this[BYTES].toString();
  }

  get [Symbol.toStringTag](): string {
    return 'Blob';
  }
}

export class File extends Blob {
  readonly name: string;
  readonly lastModified: number;

  constructor(
    parts: Iterable<unknown>,
    name: string,
    options: { type?: string | undefined; lastModified?: number } = {},
  ) {
    super(parts, options);
    this.name = name;
    this.lastModified = options.lastModified ?? now();
  }

  override get [Symbol.toStringTag](): string {
    return 'File';
  }
}
