// Unicode's root order, for a VM that compares code units. It is exact for ASCII and for Latin
// letters with one accent. Other scripts come after those, in the order of their code points.

const SYMBOLS = '\t\n\v\f\r _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$';
const ACCENTS = '\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0327\u0328\u0304';
const MARK = /[\u0300-\u036f]/g;

function rankIn(order: string, character: string): string {
  return order.includes(character) ? String.fromCharCode(order.indexOf(character) + 1) : character;
}

/** Letters decide first, then accents, then case. */
function sortKey(text: string): string {
  const decomposed = text.normalize('NFD');
  const letters = decomposed.replace(MARK, '');
  const byLetter = letters.toLowerCase().replace(/[^]/g, (it) => rankIn(SYMBOLS, it));
  const byAccent = decomposed.replace(/[^]/g, (it) => (it.match(MARK) ? `1${rankIn(ACCENTS, it)}` : '0'));
  const byCase = letters.replace(/[^]/g, (it) => (it === it.toLowerCase() ? '0' : '1'));
  return [byLetter, byAccent, byCase].join('\0');
}

export function compareInRootOrder(left: string, right: string): number {
  const [first, second] = [sortKey(left), sortKey(right)];
  if (first === second) return 0;
  return first < second ? -1 : 1;
}
