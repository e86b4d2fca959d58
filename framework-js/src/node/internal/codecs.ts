// zlib's formats, by the names of Node's functions. Each converts a whole input.

import type * as Pako from 'pako';

import { codedError } from './errors';

export interface CodecOptions {
  readonly level?: number;
}

export type Codec = (bytes: Uint8Array, options?: CodecOptions) => Uint8Array;

// zlib's window size also chooses the wrapper.
const ZLIB = 15;
const RAW = -15;
const GZIP = 15 + 16;
const ZLIB_OR_GZIP = 15 + 32;

// Interceptors import `zlib` for every test, and few responses are compressed.
const requireOnDemand = (name: string): unknown => require(name);
const pako = (): typeof Pako => requireOnDemand('pako') as typeof Pako;

function compressor(windowBits: number): Codec {
  return (bytes, options) => pako().deflate(bytes, { windowBits, level: options?.level ?? -1 } as Pako.DeflateOptions);
}

function decompressor(windowBits: number): Codec {
  return (bytes) => {
    const inflater = new (pako().Inflate)({ windowBits });
    inflater.push(bytes, true);
    if (inflater.err === pako().Z_BUF_ERROR) throw codedError('Z_BUF_ERROR', 'unexpected end of file');
    if (inflater.err !== pako().Z_OK) throw codedError('Z_DATA_ERROR', inflater.msg);
    return inflater.result;
  };
}

export const CODECS = {
  deflate: compressor(ZLIB),
  deflateRaw: compressor(RAW),
  gzip: compressor(GZIP),
  inflate: decompressor(ZLIB),
  inflateRaw: decompressor(RAW),
  gunzip: decompressor(GZIP),
  unzip: decompressor(ZLIB_OR_GZIP),
};
