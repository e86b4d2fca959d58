// Rewrites the text of a regular expression in the syntax of Hermes 0.12.

type Properties = typeof import('./unicode-properties');

const requireOnDemand = (name: string): unknown => require(name);

/** Outside a class: a reference, a property, an escape, a whole class, a group's start, or the rest. */
const TOKEN = /\\k<[^>]+>|\\[1-9]\d*|\\[pP]\{[^}]*\}|\\[^]|\[(?:\\[^]|[^\\\]])*\]|\(\?<[^=!>][^>]*>|\(\??|[^]/g;
const ESCAPE_IN_CLASS = /\\[pP]\{[^}]*\}|\\[^]/g;
const PROPERTY = /^\\[pP]\{/;
const GROUP_NAME = /^[A-Za-z_$\u0080-\uffff][\w$\u0080-\uffff]*$/;

export interface Translation {
  /** It matches what the original does, with the same group numbers. */
  readonly source: string;
  /**
   * The same, but group N has the number 2N - 1, and group 2N holds all the text from the start of
   * that group on. The length of that text tells where the group starts.
   */
  readonly sourceWithPositions: string;
  readonly groupNumbers: ReadonlyMap<string, number>;
}

function startsCapture(token: string): boolean {
  return token === '(' || token.startsWith('(?<');
}

function numberGroups(captures: readonly string[]): Map<string, number> {
  const numbers = new Map<string, number>();
  captures.forEach((token, index) => {
    if (token === '(') return;
    const name = token.slice('(?<'.length, -1);
    if (!GROUP_NAME.test(name)) throw new SyntaxError('Invalid RegExp: Invalid capture group name');
    if (numbers.has(name)) throw new SyntaxError('Invalid RegExp: Duplicate capture group name');
    numbers.set(name, index + 1);
  });
  return numbers;
}

function expandProperties(token: string): string {
  const rangesOf = (escape: string): string => (requireOnDemand('./unicode-properties') as Properties).rangesOf(escape);
  if (PROPERTY.test(token)) return `[${rangesOf(token)}]`;
  if (!token.startsWith('[')) return token;
  return token.replace(ESCAPE_IN_CLASS, (escape) => (PROPERTY.test(escape) ? rangesOf(escape) : escape));
}

export function translate(pattern: string, isUnicode: boolean): Translation {
  const written: string[] = pattern.match(TOKEN) ?? [];
  const tokens = isUnicode ? written.map(expandProperties) : written;
  const captures = tokens.filter(startsCapture);
  const groupNumbers = numberGroups(captures);

  function referredGroup(token: string): number | undefined {
    if (token.startsWith('\\k<') && groupNumbers.size > 0) {
      const number = groupNumbers.get(token.slice('\\k<'.length, -1));
      if (number === undefined) throw new SyntaxError('Invalid RegExp: Nonexistent named capture reference');
      return number;
    }
    const number = /^\\[1-9]/.test(token) ? Number(token.slice(1)) : Infinity;
    return number <= captures.length ? number : undefined;
  }

  let source = '';
  let sourceWithPositions = '';
  const closers: string[] = [];
  for (const token of tokens) {
    const referred = referredGroup(token);
    if (referred !== undefined) {
      // The group keeps a digit that follows from joining the number.
      source += `(?:\\${referred})`;
      sourceWithPositions += `(?:\\${2 * referred - 1})`;
    } else if (startsCapture(token)) {
      source += '(';
      sourceWithPositions += '((?=([^]*))(?:';
      closers.push('))');
    } else {
      if (token === '(?') closers.push(')');
      source += token;
      sourceWithPositions += token === ')' ? closers.pop() : token;
    }
  }
  return { source, sourceWithPositions, groupNumbers };
}
