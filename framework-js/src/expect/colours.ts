// Tests see matcher messages without colour, as under Jest in CI, so that one which checks a
// message passes on any terminal. The report gets the same message made again in colour.

import { dictionary } from '../channel/primordials';

export const colours = { areOn: false };
const coloured = dictionary<string>();

/** Makes the message both ways, and returns the plain one. */
export function rememberColours(message: () => string): string {
  const plain = message();
  colours.areOn = true;
  try {
    const painted = message();
    if (typeof plain === 'string' && typeof painted === 'string') coloured[plain] = painted;
  } finally {
    colours.areOn = false;
  }
  return plain;
}

export function colouredMessage(plain: string): string {
  return coloured[plain] ?? plain;
}
