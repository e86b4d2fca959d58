// The `buffer` package's class, brought up to Node's.

import { Buffer } from 'buffer';

import { wrongType } from './errors';

const { from, byteLength, isEncoding } = Buffer;
const { toString, write } = Buffer.prototype;

// The package reads the URL-safe alphabet already, and only lacks its name.
function known(encoding: unknown): unknown {
  return encoding === 'base64url' ? 'base64' : encoding;
}

Object.assign(Buffer, {
  from: (...args: unknown[]): unknown =>
    Reflect.apply(
      from,
      Buffer,
      args.map((it, at) => (at === 1 ? known(it) : it)),
    ),
  byteLength: (text: string, encoding?: string) => byteLength(text, known(encoding) as BufferEncoding),
  isEncoding: (encoding: string) => isEncoding(known(encoding) as string),
});

Object.assign(Buffer.prototype, {
  toString(this: Buffer, ...args: [string?, number?, number?]): string {
    if (args[0] !== 'base64url') return toString.apply(this, args);
    const text = toString.call(this, 'base64', args[1], args[2]);
    return text.replace(/\+/g, '-').replace(/\//g, '_').replace(/=+$/, '');
  },
  write(this: Buffer, text: string, ...rest: unknown[]): unknown {
    return Reflect.apply(write, this, [text, ...rest.map(known)]);
  },
  // Hermes ignores `Symbol.species`, so the inherited method gives a plain array of bytes.
  subarray(this: Buffer, start?: number, end?: number): unknown {
    return Object.setPrototypeOf(Uint8Array.prototype.subarray.call(this, start, end), Buffer.prototype);
  },
});

/** The bytes of text or of binary data. Binary data is shared, not copied. */
export function toBuffer(data: unknown, encoding?: string | null): Buffer {
  if (typeof data === 'string') return Buffer.from(data, (encoding ?? 'utf8') as BufferEncoding);
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return Buffer.from(data);
  throw wrongType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data);
}

/** Node's functions give text when they are told an encoding, and bytes otherwise. */
export function encoded(bytes: Uint8Array, encoding?: string | null): Buffer | string {
  const buffer = toBuffer(bytes);
  return encoding && encoding !== 'buffer' ? buffer.toString(encoding as BufferEncoding) : buffer;
}

export { Buffer };
