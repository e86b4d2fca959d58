// iOS gives Hermes a date's text and its pattern, and no parts. So Hermes cuts the text at each
// character that is no letter or digit, and takes the type of the nth piece from the nth symbol of the pattern.

type Part = Intl.DateTimeFormatPart;

/** A field is one symbol, and so is a repeated character. Words stand in quotes. */
function symbolTypes({ type, value }: Part): Part['type'][] {
  if (type !== 'literal') return [type];
  const symbols = value.replace(/[a-z]+/gi, "'$&'").replace(/(.)\1+/g, '$1');
  return Array.from(symbols, () => type);
}

export function partsOnIos(parts: readonly Part[]): Part[] {
  const types = parts.flatMap(symbolTypes);
  const text = parts.map((part) => part.value).join('');
  // Words are at the even places, and the characters between them at the odd ones.
  const pieces = text.split(/([^\p{L}\p{M}\p{N}])/u);
  const result: Part[] = [];
  pieces.forEach((value, place) => {
    if (place % 2 === 1) result.push({ type: 'literal', value });
    else if (value !== '' || place === pieces.length - 1)
      result.push({ type: types[result.length] ?? 'literal', value });
  });
  return result;
}
