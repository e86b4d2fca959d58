// Reading and writing the content of files, by path or by descriptor.

import { Buffer, encoded, toBuffer } from '../buffer';
import { systemError } from './errors';
import { absolute, checkParent, textOf } from './paths';
import * as volume from './volume';

export type Options = string | { encoding?: string | null; flag?: string } | null | undefined;

interface OpenFile {
  readonly path: string;
  readonly flags: string;
  position: number;
}

const openFiles = new Map<unknown, OpenFile>();
/** The first three are the standard streams. */
let lastDescriptor = 2;

export function optionsOf(options: Options): { encoding?: string | null; flag?: string } {
  return typeof options === 'string' ? { encoding: options } : (options ?? {});
}

export function opened(descriptor: unknown, syscall: string): OpenFile {
  const file = openFiles.get(descriptor);
  if (file === undefined) throw systemError('EBADF', syscall);
  return file;
}

function contentOf(path: unknown): Uint8Array {
  const bytes = volume.read(absolute(path));
  if (bytes !== undefined) return bytes;
  const isFolder = volume.kindOf(absolute(path)) === 'folder';
  throw isFolder ? systemError('EISDIR', 'read') : systemError('ENOENT', 'open', textOf(path));
}

export function open(path: unknown, flags: string = 'r'): number {
  const name = absolute(path);
  if (typeof flags !== 'string') throw new TypeError("Argus's fs takes flags as text, such as 'r' or 'w'.");
  if (flags.includes('r')) {
    contentOf(path);
  } else {
    checkParent(path, 'open');
    const kind = volume.kindOf(name);
    if (kind !== undefined && flags.includes('x')) throw systemError('EEXIST', 'open', textOf(path));
    if (kind === 'folder') throw systemError('EISDIR', 'open', textOf(path));
    if (kind === undefined || flags.includes('w')) volume.write(name, new Uint8Array());
  }
  openFiles.set(++lastDescriptor, { path: name, flags, position: 0 });
  return lastDescriptor;
}

export function close(descriptor: unknown): void {
  opened(descriptor, 'close');
  openFiles.delete(descriptor);
}

interface Range {
  offset?: number | undefined;
  length?: number | undefined;
  position?: number | null | undefined;
}

export function read(
  descriptor: unknown,
  target: ArrayBufferView,
  start?: number | Range,
  count?: number,
  at?: number | null,
): number {
  const file = opened(descriptor, 'read');
  if (!/[r+]/.test(file.flags)) throw systemError('EBADF', 'read');
  const range: Range = typeof start === 'object' ? start : { offset: start, length: count, position: at };
  const { offset = 0, length = target.byteLength - offset, position } = range;
  const isPositioned = typeof position === 'number' && position >= 0;
  const from = isPositioned ? position : file.position;
  const bytes = contentOf(file.path).subarray(from, from + length);
  toBuffer(target).set(bytes, offset);
  if (!isPositioned) file.position += bytes.length;
  return bytes.length;
}

/** Takes text with a position and an encoding, or bytes with an offset, a length and a position. */
export function write(descriptor: unknown, data: unknown, ...rest: [number?, (number | string)?, number?]): number {
  const file = opened(descriptor, 'write');
  if (!/[wa+]/.test(file.flags)) throw systemError('EBADF', 'write');
  const isText = typeof data === 'string';
  const bytes = isText
    ? toBuffer(data, rest[1] as string)
    : toBuffer(data)
        .subarray(rest[0] ?? 0)
        .subarray(0, rest[1] as number | undefined);
  const position = isText ? rest[0] : rest[2];
  const before = contentOf(file.path);
  const from = file.flags.includes('a') ? before.length : (position ?? file.position);
  const after = new Uint8Array(Math.max(before.length, from + bytes.length));
  after.set(before);
  after.set(bytes, from);
  volume.write(file.path, after);
  if (typeof position !== 'number') file.position = from + bytes.length;
  return bytes.length;
}

/** `jest-expo` reads every file on the stack for each native module, React's large ones included. */
const decodedTexts = new Map<string, string>();

/** An interpreter takes a second to decode a megabyte, so only what is not ASCII goes through a `Buffer`. */
function unchangedText(path: string): string | undefined {
  const latin1 = volume.readUnchanged(path);
  if (latin1 === undefined) return undefined;
  if (!decodedTexts.has(path)) {
    decodedTexts.set(
      path,
      latin1.replace(/[\x80-\xff]+/g, (bytes) => Buffer.from(bytes, 'latin1').toString()),
    );
  }
  return decodedTexts.get(path);
}

export function readFile(source: unknown, options?: Options): Buffer | string {
  const { encoding } = optionsOf(options);
  if (typeof source === 'number') {
    const bytes = Buffer.alloc(contentOf(opened(source, 'read').path).length);
    return encoded(bytes.subarray(0, read(source, bytes)), encoding);
  }
  const text = /^utf-?8$/i.test(encoding ?? '') ? unchangedText(absolute(source)) : undefined;
  return text ?? encoded(new Uint8Array(contentOf(source)), encoding);
}

export function writeFile(target: unknown, data: unknown, options?: Options): void {
  const { encoding, flag = 'w' } = optionsOf(options);
  const bytes = toBuffer(data, encoding);
  const descriptor = typeof target === 'number' ? target : open(target, flag);
  write(descriptor, bytes);
  if (descriptor !== target) close(descriptor);
}

export function appendFile(target: unknown, data: unknown, options?: Options): void {
  writeFile(target, data, { flag: 'a', ...optionsOf(options) });
}

export function truncate(path: unknown, length = 0): void {
  const bytes = new Uint8Array(length);
  bytes.set(contentOf(path).subarray(0, length));
  volume.write(absolute(path), bytes);
}
