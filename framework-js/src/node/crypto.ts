// Hashes, and random values. Ciphers and keys take Node.

import { hmac } from '@noble/hashes/hmac.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';

import { Buffer, encoded, toBuffer } from './internal/buffer';
import { codedError } from './internal/errors';
import { HASHES, hashNamed } from './internal/hashes';
import { lacking } from './internal/lacking';
import { withCallback } from './internal/later';
import { fillRandomly, randomBetween } from './internal/random';
import { crypto as webcrypto } from './internal/web/crypto';

interface Digester {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
  clone(): Digester;
}

class Hash {
  constructor(private readonly digester: Digester) {}

  update(data: unknown, encoding?: string): this {
    this.digester.update(toBuffer(data, encoding));
    return this;
  }

  digest(encoding?: string): Buffer | string {
    return encoded(this.digester.digest(), encoding);
  }

  copy(): Hash {
    return new Hash(this.digester.clone());
  }
}

function createHash(name: string): Hash {
  return new Hash(hashNamed(name).create());
}

function pbkdf2Sync(password: unknown, salt: unknown, iterations: number, length: number, hash: string): Buffer {
  return toBuffer(pbkdf2(hashNamed(hash), toBuffer(password), toBuffer(salt), { c: iterations, dkLen: length }));
}

function randomFillSync(view: ArrayBufferView, offset = 0, size = view.byteLength - offset): ArrayBufferView {
  fillRandomly(toBuffer(view).subarray(offset, offset + size));
  return view;
}

/** Node makes these asynchronous when their last argument is a callback. */
function withOptionalCallback(work: (...args: never[]) => unknown): (...args: never[]) => unknown {
  return (...args) => (typeof args[args.length - 1] === 'function' ? withCallback(work) : work)(...args);
}

function timingSafeEqual(left: ArrayBufferView, right: ArrayBufferView): boolean {
  if (left.byteLength !== right.byteLength) {
    throw codedError('ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length', RangeError);
  }
  return toBuffer(left).equals(toBuffer(right));
}

module.exports = {
  ...lacking(
    'crypto',
    `Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH Hmac KeyObject Sign Verify
    X509Certificate checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman
    createDiffieHellmanGroup createECDH createPrivateKey createPublicKey createSecretKey createSign createVerify
    diffieHellman generateKey generateKeyPair generateKeyPairSync generateKeySync generatePrime generatePrimeSync
    getCipherInfo getCiphers getCurves getDiffieHellman hkdf hkdfSync privateDecrypt privateEncrypt publicDecrypt
    publicEncrypt scrypt scryptSync secureHeapUsed setEngine setFips sign verify`,
  ),
  ...webcrypto,
  Hash,
  constants: {},
  createHash,
  createHmac: (name: string, key: unknown) => new Hash(hmac.create(hashNamed(name), toBuffer(key))),
  getFips: () => 0,
  getHashes: () => Object.keys(HASHES),
  hash: (name: string, data: unknown, encoding = 'hex') => createHash(name).update(data).digest(encoding),
  pbkdf2: withCallback(pbkdf2Sync),
  pbkdf2Sync,
  randomBytes: withOptionalCallback((size: number) => fillRandomly(Buffer.alloc(size))),
  randomFill: withCallback(randomFillSync),
  randomFillSync,
  randomInt: withOptionalCallback((from: number, to?: number) =>
    to === undefined ? randomBetween(0, from) : randomBetween(from, to),
  ),
  timingSafeEqual,
  webcrypto,
};
