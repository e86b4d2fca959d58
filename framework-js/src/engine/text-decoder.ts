// `TextDecoder`, which came with the second branch of Hermes V1.

import { define } from './define';

type Library = typeof import('../node/internal/web/text');
type Decoder = InstanceType<Library['TextDecoder']>;

const requireOnDemand = (name: string): unknown => require(name);
const decoders = new WeakMap<object, Decoder>();

/** The library reads this global while it loads, so it is loaded only for the first instance. */
export class TextDecoder {
  constructor(...values: ConstructorParameters<Library['TextDecoder']>) {
    const library = requireOnDemand('../node/internal/web/text') as Library;
    decoders.set(this, new library.TextDecoder(...values));
  }

  get encoding(): string {
    return decoders.get(this)!.encoding;
  }

  get fatal(): boolean {
    return decoders.get(this)!.fatal;
  }

  get ignoreBOM(): boolean {
    return decoders.get(this)!.ignoreBOM;
  }

  decode(...values: Parameters<Decoder['decode']>): string {
    return decoders.get(this)!.decode(...values);
  }
}
define(TextDecoder.prototype, Symbol.toStringTag, 'TextDecoder');
