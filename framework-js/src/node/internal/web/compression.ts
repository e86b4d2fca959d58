import { Buffer, toBuffer } from '../buffer';
import { CODECS, type Codec } from '../codecs';
import { TransformStream } from './streams';

/** It gives its output when its input has ended. */
class CodecStream extends TransformStream<unknown, Uint8Array> {
  constructor(codecs: Record<string, Codec>, format: string) {
    const codec = codecs[format];
    if (codec === undefined) throw new TypeError(`'${format}' is not a compression format.`);
    const chunks: Buffer[] = [];
    super({
      transform: (chunk) => void chunks.push(toBuffer(chunk)),
      flush: (controller) => controller.enqueue(codec(Buffer.concat(chunks))),
    });
  }
}

export class CompressionStream extends CodecStream {
  constructor(format: string) {
    super({ gzip: CODECS.gzip, deflate: CODECS.deflate, 'deflate-raw': CODECS.deflateRaw }, format);
  }
}

export class DecompressionStream extends CodecStream {
  constructor(format: string) {
    super({ gzip: CODECS.gunzip, deflate: CODECS.inflate, 'deflate-raw': CODECS.inflateRaw }, format);
  }
}
