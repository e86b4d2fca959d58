// The characters that have a Unicode property, from the data that Babel uses for the same purpose.

interface PropertyFile {
  /** Where each range starts, and where the gap after it starts, in turn. */
  readonly characters: { readonly data: readonly number[] };
}

const canonicalName = require('unicode-match-property-ecmascript') as (name: string) => string;
const canonicalValue = require('unicode-match-property-value-ecmascript') as (name: string, value: string) => string;

const END_OF_UNICODE = 0x110000;
const known = new Map<string, string>();

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** `property` is `Script=Greek`, a category such as `Lu`, or a binary property such as `Emoji`. */
function fileOf(property: string): string | undefined {
  const [name, value] = property.split('=') as [string, string?];
  if (value !== undefined) {
    return attempt(() => `${canonicalName(name)}/${canonicalValue(canonicalName(name), value)}`);
  }
  return fileOf(`General_Category=${name}`) ?? attempt(() => `Binary_Property/${canonicalName(name)}`);
}

function boundariesOf(property: string): readonly number[] {
  const file = fileOf(property);
  if (file === undefined || /^Binary_Property\/(General_Category|Script)/.test(file)) {
    throw new SyntaxError('Invalid RegExp: Invalid property name');
  }
  const specifier = `regenerate-unicode-properties/${file}.js`;
  return (require(specifier) as PropertyFile).characters.data;
}

function classBody(boundaries: readonly number[]): string {
  let text = '';
  for (let i = 0; i < boundaries.length; i += 2) {
    const first = boundaries[i]!;
    const last = boundaries[i + 1]! - 1;
    if (first <= last) text += `\\u{${first.toString(16)}}-\\u{${last.toString(16)}}`;
  }
  return text;
}

/** What stands in a character class for an escape such as `\p{Lu}` or `\P{Lu}`. */
export function rangesOf(escape: string): string {
  if (!known.has(escape)) {
    const boundaries = boundariesOf(escape.slice('\\p{'.length, -1));
    const isNegated = escape.startsWith('\\P');
    known.set(escape, classBody(isNegated ? [0, ...boundaries, END_OF_UNICODE] : boundaries));
  }
  return known.get(escape)!;
}
