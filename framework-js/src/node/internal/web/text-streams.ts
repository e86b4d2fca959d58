// The encoding package has these too, but builds them on a global `TransformStream`.

import { TransformStream } from './streams';
import { TextDecoder, TextEncoder } from './text';

export class TextEncoderStream extends TransformStream<unknown, Uint8Array> {
  readonly encoding = 'utf-8';

  constructor() {
    const encoder = new TextEncoder();
    super({ transform: (chunk, controller) => controller.enqueue(encoder.encode(String(chunk))) });
  }
}

export class TextDecoderStream extends TransformStream<Uint8Array, string> {
  readonly encoding: string;

  constructor(label?: string, options?: object) {
    const decoder = new TextDecoder(label, options);
    const give = (controller: { enqueue(text: string): void }, text: string): void => {
      if (text !== '') controller.enqueue(text);
    };
    super({
      transform: (chunk, controller) => give(controller, decoder.decode(chunk, { stream: true })),
      flush: (controller) => give(controller, decoder.decode()),
    });
    this.encoding = decoder.encoding;
  }
}
