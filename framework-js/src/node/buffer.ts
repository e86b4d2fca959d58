import { atob, btoa } from '../engine/globals';
import { Buffer } from './internal/buffer';
import { lacking } from './internal/lacking';
import { withLazy } from './internal/lazy';

const { kMaxLength, INSPECT_MAX_BYTES, SlowBuffer } = require('buffer') as Record<string, unknown>;

/** A computed specifier keeps a module out of the program until a test asks for it. */
const requireOnDemand = (name: string): unknown => require(name);
const blobs = () => requireOnDemand('./internal/web/blob') as typeof import('./internal/web/blob');

module.exports = withLazy(
  {
    ...lacking('buffer', 'transcode resolveObjectURL isUtf8 isAscii'),
    Buffer,
    atob,
    btoa,
    SlowBuffer,
    kMaxLength,
    INSPECT_MAX_BYTES,
    constants: { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: 2 ** 28 },
  },
  { Blob: () => blobs().Blob, File: () => blobs().File },
);
