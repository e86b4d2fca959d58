import { withoutGlobals } from '../without-globals';

export const { TextDecoder, TextEncoder } = withoutGlobals(
  ['Buffer', 'TextDecoder', 'TextEncoder'],
  () => require('@exodus/bytes/encoding-lite.js') as typeof import('@exodus/bytes/encoding-lite.js'),
);
