// What a request and a server's response share: headers, and a body written in HTTP/1.1's framing.

import { nextTick } from '../../../loop/loop';
import { Buffer, toBuffer } from '../buffer';
import { codedError } from '../errors';
import { functionClass, inherit } from '../function-class';
import { Stream } from '../streams';
import type { Socket } from './socket';

export type HeaderValue = string | number | string[];
type Callback = () => void;

export function validateHeaderName(name: string): void {
  if (typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name)) return;
  throw codedError('ERR_INVALID_HTTP_TOKEN', `Header name must be a valid HTTP token ["${name}"]`, TypeError);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined) {
    throw codedError('ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`, TypeError);
  }
  if (/[^\t\x20-\x7e\x80-\xff]/.test(String(value))) {
    throw codedError('ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`, TypeError);
  }
}

/** `write` and `end` take data, an encoding and a callback, of which the first two are optional. */
function writeArguments(args: unknown[]): { bytes: Buffer; callback: Callback | undefined } {
  const [data, encoding] = args.filter((it) => typeof it !== 'function');
  const callback = args.find((it) => typeof it === 'function') as Callback | undefined;
  return { bytes: toBuffer(data ?? '', encoding as string), callback };
}

export class OutgoingMessage extends Stream {
  declare socket: Socket | null;
  declare finished: boolean;
  declare destroyed: boolean;
  declare headersSent: boolean;
  declare chunkedEncoding: boolean;
  /** Each header's name as it was given, and its value, by its name in lower case. */
  declare fields: Map<string, [string, HeaderValue]>;
  /** What was written before there was a socket. */
  declare unsent: [Buffer, Callback | undefined][];

  get connection(): Socket | null {
    return this.socket;
  }

  set connection(socket: Socket | null) {
    this.socket = socket;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  setHeader(name: string, value: HeaderValue): this {
    if (this.headersSent)
      throw codedError('ERR_HTTP_HEADERS_SENT', 'Cannot set headers after they are sent to the client');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.fields.set(name.toLowerCase(), [name, value]);
    return this;
  }

  appendHeader(name: string, value: HeaderValue): this {
    const before = this.getHeader(name);
    return this.setHeader(name, before === undefined ? value : [before, value].flat().map(String));
  }

  getHeader(name: string): HeaderValue | undefined {
    return this.fields.get(name.toLowerCase())?.[1];
  }

  hasHeader(name: string): boolean {
    return this.fields.has(name.toLowerCase());
  }

  removeHeader(name: string): void {
    this.fields.delete(name.toLowerCase());
  }

  getHeaderNames(): string[] {
    return [...this.fields.keys()];
  }

  getRawHeaderNames(): string[] {
    return Array.from(this.fields.values(), ([name]) => name);
  }

  getHeaders(): object {
    const entries = Array.from(this.fields, ([key, [, value]]) => [key, value]);
    return Object.setPrototypeOf(Object.fromEntries(entries), null) as object;
  }

  flushHeaders(): void {
    this.sendHead(undefined);
  }

  write(...args: unknown[]): boolean {
    const { bytes, callback } = writeArguments(args);
    if (this.finished) {
      nextTick(() => this.emit('error', codedError('ERR_STREAM_WRITE_AFTER_END', 'write after end')));
      return false;
    }
    this.sendHead(undefined);
    this.sendBody(bytes, callback);
    return true;
  }

  end(...args: unknown[]): this {
    if (this.finished) return this;
    const { bytes, callback } = writeArguments(args);
    if (callback !== undefined) this.once('finish', callback);
    this.sendHead(bytes.length);
    this.sendBody(bytes, undefined);
    this.finished = true;
    this.send(Buffer.from(this.chunkedEncoding ? '0\r\n\r\n' : ''), () => this.emit('finish'));
    return this;
  }

  destroy(error?: unknown): this {
    this.destroyed = true;
    this.socket?.destroy(error);
    return this;
  }

  /** The line before the headers. */
  protected startLine(): string {
    throw codedError('ERR_METHOD_NOT_IMPLEMENTED', 'An OutgoingMessage is neither a request nor a response');
  }

  /** Whether a body of this length needs a header that says where it ends. */
  protected needsFraming(length: number | undefined): boolean {
    return length !== 0;
  }

  protected attach(socket: Socket): void {
    this.socket = socket;
    socket._httpMessage = this;
    this.emit('socket', socket);
    for (const [bytes, callback] of this.unsent.splice(0)) socket.write(bytes, callback);
  }

  /** `length` is that of the whole body, if it is known by now. */
  private sendHead(length: number | undefined): void {
    if (this.headersSent) return;
    const lines = [...this.fields.values()].flatMap(([name, value]) => [value].flat().map((it) => `${name}: ${it}`));
    this.chunkedEncoding = /chunked/i.test(String(this.getHeader('transfer-encoding')));
    if (!this.chunkedEncoding && !this.hasHeader('content-length') && this.needsFraming(length)) {
      this.chunkedEncoding = length === undefined;
      lines.push(this.chunkedEncoding ? 'Transfer-Encoding: chunked' : `Content-Length: ${length}`);
    }
    this.headersSent = true;
    this.send(Buffer.from([this.startLine(), ...lines, '', ''].join('\r\n'), 'latin1'), undefined);
  }

  private sendBody(bytes: Buffer, callback: Callback | undefined): void {
    const isFramed = this.chunkedEncoding && bytes.length > 0;
    const parts = isFramed ? [toBuffer(`${bytes.length.toString(16)}\r\n`), bytes, toBuffer('\r\n')] : [bytes];
    if (bytes.length > 0 || callback !== undefined) this.send(Buffer.concat(parts), callback);
  }

  private send(bytes: Buffer, callback: Callback | undefined): void {
    if (this.socket === null) this.unsent.push([bytes, callback]);
    else this.socket.write(bytes, callback);
  }
}

export const NodeOutgoingMessage = functionClass(OutgoingMessage, (message) => {
  inherit(message, Stream);
  Object.assign(message, { socket: null, writable: true, finished: false, destroyed: false, headersSent: false });
  Object.assign(message, { chunkedEncoding: false, fields: new Map(), unsent: [] });
});
