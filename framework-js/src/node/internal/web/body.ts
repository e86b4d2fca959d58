// What `Request` and `Response` share.

import { URLSearchParams } from 'whatwg-url-minimum';

import { ASYNC_ITERATOR } from '../async-iteration';
import { Buffer, toBuffer } from '../buffer';
import { randomUUID } from '../random';
import { BYTES, Blob, isBinary, streamOf } from './blob';
import { FormData, fromDeviceForm, fromMultipart, toMultipart, type DeviceFormData } from './form-data';
import { setQuietly, type Headers } from './headers';
import { ReadableStream } from './streams';

type Stream = ReadableStream<Uint8Array>;

interface Content {
  readonly stream: Stream;
  readonly type?: string;
}

const device = globalThis as { URLSearchParams?: new () => object; Blob?: new () => object };

function isQuery(value: object): boolean {
  return (
    value instanceof URLSearchParams ||
    (device.URLSearchParams !== undefined && value instanceof device.URLSearchParams)
  );
}

/** A stream that takes each chunk from `next`. */
function pulling(next: () => Promise<IteratorResult<unknown, unknown>>): Stream {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await next();
      if (done) controller.close();
      else controller.enqueue(new Uint8Array(toBuffer(value)));
    },
  });
}

/** The app's bodies are made with the device's classes, so those count too. */
function contentOf(source: unknown): Content {
  if (source instanceof ReadableStream) {
    if (isUnusable(source)) throw new TypeError('Response body object should not be disturbed or locked');
    return { stream: source };
  }
  if (isBinary(source)) return { stream: streamOf(toBuffer(source)) };
  if (source instanceof Blob) return { stream: streamOf(source[BYTES]), type: source.type };
  if (source instanceof FormData) {
    const boundary = `----formdata-${randomUUID()}`;
    return { stream: streamOf(toMultipart(source, boundary)), type: `multipart/form-data; boundary=${boundary}` };
  }
  if (typeof source === 'object' && source !== null) {
    if ('getParts' in source) return contentOf(fromDeviceForm(source as DeviceFormData));
    if (isQuery(source)) {
      return { stream: streamOf(toBuffer(String(source))), type: 'application/x-www-form-urlencoded;charset=UTF-8' };
    }
    if ('getReader' in source) {
      const reader = (source as Stream).getReader();
      return { stream: pulling(() => reader.read() as Promise<IteratorResult<unknown>>) };
    }
    if (ASYNC_ITERATOR in source) {
      const iterator = (source as AsyncIterable<unknown>)[ASYNC_ITERATOR]();
      return { stream: pulling(() => iterator.next()) };
    }
    if (device.Blob !== undefined && source instanceof device.Blob) {
      throw new TypeError("React Native's Blob keeps its bytes in native code, so it cannot be a body in a test.");
    }
  }
  return { stream: streamOf(toBuffer(String(source))), type: 'text/plain;charset=UTF-8' };
}

function isDisturbed(stream: Stream): boolean {
  // The standard's own flag, which the package keeps under this name.
  return Reflect.get(stream, '_disturbed') === true;
}

function isUnusable(stream: Stream): boolean {
  return stream.locked || isDisturbed(stream);
}

async function readAll(stream: Stream | null): Promise<Buffer> {
  if (stream === null) return Buffer.alloc(0);
  if (isUnusable(stream)) throw new TypeError('Body is unusable: Body has already been read');
  const reader = stream.getReader();
  const chunks: Buffer[] = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    if (!ArrayBuffer.isView(read.value)) throw new TypeError('Received non-Uint8Array chunk');
    chunks.push(toBuffer(read.value));
  }
  return Buffer.concat(chunks);
}

export class Body {
  #stream: Stream | null = null;
  /** An own property, so that `toEqual` tells two messages apart by it. */
  readonly headers: Headers;

  constructor(source: unknown, headers: Headers) {
    this.headers = headers;
    if (source === undefined || source === null) return;
    const { stream, type } = contentOf(source);
    this.#stream = stream;
    if (type && !headers.has('content-type')) setQuietly.call(headers, 'content-type', type);
  }

  get body(): Stream | null {
    return this.#stream;
  }

  get bodyUsed(): boolean {
    return this.#stream !== null && isDisturbed(this.#stream);
  }

  /** A second stream of the same content, for a clone. */
  protected copyBody(): Stream | null {
    if (this.#stream === null) return null;
    if (isUnusable(this.#stream)) throw new TypeError('Body has already been consumed.');
    const [kept, copy] = this.#stream.tee();
    this.#stream = kept;
    return copy;
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(await readAll(this.#stream));
  }

  async arrayBuffer(): Promise<ArrayBufferLike> {
    return new Uint8Array(await readAll(this.#stream)).buffer;
  }

  async blob(): Promise<Blob> {
    return new Blob([await readAll(this.#stream)], { type: this.headers.get('content-type') ?? '' });
  }

  async text(): Promise<string> {
    return (await readAll(this.#stream)).toString().replace(/^\uFEFF/, '');
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  async formData(): Promise<FormData> {
    const type = this.headers.get('content-type') ?? '';
    const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/i.exec(type)?.[1];
    if (boundary !== undefined) return fromMultipart(await readAll(this.#stream), boundary);
    if (!/^application\/x-www-form-urlencoded/i.test(type)) {
      throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
    }
    const form = new FormData();
    for (const [name, value] of new URLSearchParams(await this.text())) form.append(name, value);
    return form;
  }
}
