import { Buffer, toBuffer } from './internal/buffer';
import { CODECS, type Codec, type CodecOptions } from './internal/codecs';
import { lacking } from './internal/lacking';
import { withCallback } from './internal/later';
import { Transform } from './internal/streams';

const constants = {
  Z_NO_FLUSH: 0,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_NO_COMPRESSION: 0,
  Z_BEST_SPEED: 1,
  Z_BEST_COMPRESSION: 9,
  Z_DEFAULT_COMPRESSION: -1,
  BROTLI_OPERATION_FLUSH: 1,
};

/** It gives its output when its input has ended. */
function createStream(codec: Codec, options?: CodecOptions): Transform {
  const chunks: Buffer[] = [];
  return new Transform({
    transform(chunk, _, done) {
      chunks.push(chunk);
      done();
    },
    flush(done) {
      try {
        if (chunks.length > 0) this.push(codec(Buffer.concat(chunks), options));
      } catch (error) {
        return done(error);
      }
      done();
    },
  });
}

const zlib: Record<string, unknown> = {
  ...lacking(
    'zlib',
    `BrotliCompress BrotliDecompress Deflate DeflateRaw Gunzip Gzip Inflate InflateRaw Unzip brotliCompress
    brotliCompressSync brotliDecompress brotliDecompressSync crc32 createBrotliCompress createBrotliDecompress`,
  ),
  ...constants,
  constants,
};

for (const [name, codec] of Object.entries(CODECS)) {
  const convert = (data: unknown, options?: CodecOptions): Buffer => toBuffer(codec(toBuffer(data), options));
  zlib[name] = withCallback(convert);
  zlib[`${name}Sync`] = convert;
  zlib[`create${name[0]!.toUpperCase()}${name.slice(1)}`] = (options?: CodecOptions) => createStream(codec, options);
}

module.exports = zlib;
