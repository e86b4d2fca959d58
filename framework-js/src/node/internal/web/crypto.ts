// The global `crypto`.

import type * as Buffers from '../buffer';
import type * as Hashes from '../hashes';
import { lacking } from '../lacking';
import { fillRandomly, randomUUID } from '../random';

async function digest(
  algorithm: string | { name: string },
  data: ArrayBuffer | ArrayBufferView,
): Promise<ArrayBufferLike> {
  const { hashNamed } = require('../hashes') as typeof Hashes;
  const { toBuffer } = require('../buffer') as typeof Buffers;
  if (typeof data === 'string') throw new TypeError('crypto.subtle.digest() takes bytes, not a string.');
  return hashNamed(typeof algorithm === 'string' ? algorithm : algorithm.name)(toBuffer(data)).buffer;
}

const SUBTLE = 'decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey';

export const crypto = {
  getRandomValues: fillRandomly,
  randomUUID,
  subtle: { ...lacking('crypto.subtle', SUBTLE), digest },
};
