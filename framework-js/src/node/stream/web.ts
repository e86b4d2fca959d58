import { withLazy } from '../internal/lazy';
import * as streams from '../internal/web/streams';
import { NODE_GLOBALS } from '../globals';

const { TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream } = NODE_GLOBALS;

module.exports = withLazy(
  { ...streams },
  { TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream },
);
