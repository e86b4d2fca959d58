// The globals that Hermes gained after 0.12.

import { define } from './define';

/** A function, since the built-in may be called without `new`. */
export const AggregateError = function AggregateError(
  this: unknown,
  errors: Iterable<unknown>,
  message?: string,
  options?: ErrorOptions,
): Error {
  const error = new Error(message, options);
  const prototype: unknown = this instanceof AggregateError ? Object.getPrototypeOf(this) : AggregateError.prototype;
  Object.setPrototypeOf(error, prototype as object);
  define(error, 'errors', [...errors]);
  return error;
};
Object.setPrototypeOf(AggregateError, Error);
Object.setPrototypeOf(AggregateError.prototype, Error.prototype);
define(AggregateError.prototype as object, 'name', 'AggregateError');

/** It never calls back, which the standard allows. */
export class FinalizationRegistry {
  declare private readonly tokens: WeakSet<object>;

  constructor(cleanUp: unknown) {
    if (typeof cleanUp !== 'function') throw new TypeError('cleanupCallback is not callable');
    define(this, 'tokens', new WeakSet());
  }

  register(target: unknown, heldValue: unknown, token?: object): void {
    if (Object(target) !== target) throw new TypeError('target argument is not an object');
    if (target === heldValue) throw new TypeError('target and heldValue must not be the same');
    if (token !== undefined) this.tokens.add(token);
  }

  unregister(token: object): boolean {
    return this.tokens.delete(token);
  }
}
define(FinalizationRegistry.prototype, Symbol.toStringTag, 'FinalizationRegistry');

/** One code point's bytes. A lone surrogate becomes U+FFFD. */
function utf8(character: string): number[] {
  const found = character.codePointAt(0)!;
  const code = found >= 0xd800 && found <= 0xdfff ? 0xfffd : found;
  const tail = (shift: number): number => 0x80 | ((code >> shift) & 0x3f);
  if (code < 0x80) return [code];
  if (code < 0x800) return [0xc0 | (code >> 6), tail(0)];
  if (code < 0x10000) return [0xe0 | (code >> 12), tail(6), tail(0)];
  return [0xf0 | (code >> 18), tail(12), tail(6), tail(0)];
}

export class TextEncoder {
  get encoding(): string {
    return 'utf-8';
  }

  encode(text: unknown = ''): Uint8Array {
    const bytes: number[] = [];
    for (const character of String(text)) bytes.push(...utf8(character));
    return new Uint8Array(bytes);
  }

  encodeInto(text: unknown, destination: Uint8Array): { read: number; written: number } {
    if (!(destination instanceof Uint8Array)) throw new TypeError('The second argument should be a Uint8Array');
    let read = 0;
    let written = 0;
    for (const character of String(text)) {
      const bytes = utf8(character);
      if (written + bytes.length > destination.length) break;
      destination.set(bytes, written);
      read += character.length;
      written += bytes.length;
    }
    return { read, written };
  }
}
define(TextEncoder.prototype, Symbol.toStringTag, 'TextEncoder');

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

export function btoa(data: unknown): string {
  const text = String(data);
  if (/[\u0100-\uffff]/.test(text)) throw new Error('Found invalid character when converting to base64');
  let result = '';
  for (let i = 0; i < text.length; i += 3) {
    const bits = (text.charCodeAt(i) << 16) | (text.charCodeAt(i + 1) << 8) | text.charCodeAt(i + 2);
    for (let digit = 0; digit < 4; digit++) {
      result += digit > text.length - i ? '=' : BASE64[(bits >> (18 - 6 * digit)) & 0x3f];
    }
  }
  return result;
}

export function atob(data: unknown): string {
  const padded = String(data).replace(/[\t\n\f\r ]/g, '');
  const text = padded.length % 4 === 0 ? padded.replace(/==?$/, '') : padded;
  if (text.length % 4 === 1) throw new Error('Not a valid base64 encoded string length');
  if (/[^A-Za-z0-9+/]/.test(text)) throw new Error('Found invalid character when decoding base64 string');
  let result = '';
  let bits = 0;
  for (let i = 0; i < text.length; i++) {
    bits = (bits << 6) | BASE64.indexOf(text[i]!);
    if (i % 4 !== 0) result += String.fromCharCode((bits >> (6 - 2 * (i % 4))) & 0xff);
  }
  return result;
}
