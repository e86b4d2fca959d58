// A regular expression of the VM that runs a translated pattern, and answers as the original would.

import { define } from '../define';
import { translate } from './pattern';

type Range = [start: number, end: number];
type Replacer = string | ((...values: unknown[]) => unknown);
type GroupNumbers = ReadonlyMap<string, number>;

const nativeExec = RegExp.prototype.exec;
const nativeReplace = RegExp.prototype[Symbol.replace];

function byName<T>(groupNumbers: GroupNumbers, values: readonly T[]): Record<string, T> | undefined {
  if (groupNumbers.size === 0) return undefined;
  const groups = Object.create(null) as Record<string, T>;
  for (const [name, number] of groupNumbers) groups[name] = values[number] as T;
  return groups;
}

/** Matches again at the same place, with a sticky expression that also captures positions. */
function findRanges(positions: RegExp, match: RegExpExecArray): (Range | undefined)[] {
  positions.lastIndex = match.index;
  const found = positions.exec(match.input)!;
  return Array.from(match, (text: string | undefined, number): Range | undefined => {
    if (text === undefined) return undefined;
    const start = number === 0 ? match.index : match.input.length - found[2 * number]!.length;
    return [start, start + text.length];
  });
}

function withNamedGroups(groupNumbers: GroupNumbers, replacer: Replacer): Replacer {
  if (groupNumbers.size === 0) return replacer;
  if (typeof replacer === 'function') {
    return (...values) => replacer(...values, byName(groupNumbers, values));
  }
  return String(replacer).replace(/\$\$|\$<([^>]*)>/g, (written, name: string | undefined) => {
    if (name === undefined) return written;
    const number = groupNumbers.get(name);
    return number === undefined ? '' : '$' + String(number).padStart(2, '0');
  });
}

function* matchAll(regExp: RegExp, text: string): Generator<RegExpExecArray> {
  for (let match = regExp.exec(text); match !== null; match = regExp.exec(text)) {
    if (match[0] === '') {
      const isPair = regExp.unicode && text.codePointAt(regExp.lastIndex)! > 0xffff;
      regExp.lastIndex += isPair ? 2 : 1;
    }
    // Every Hermes forgets the names of the groups when it copies a pattern, as `matchAll` does.
    yield Object.assign(match, { groups: undefined });
    if (!regExp.global) return;
  }
}

/** The pattern as it would stand in a literal. */
function literalText(pattern: string): string {
  return pattern.replace(/\\[^]|\[(?:\\[^]|[^\\\]])*\]|[/\n\r]/g, (token) => {
    if (token === '/') return '\\/';
    return token.replace(/\n/g, '\\n').replace(/\r/g, '\\r');
  });
}

export function createRegExp(Native: RegExpConstructor, pattern: string, flags: string): RegExp {
  const { source, sourceWithPositions, groupNumbers } = translate(pattern, flags.includes('u'));
  const hasIndices = flags.includes('d');
  const nativeFlags = flags.replace('d', '');
  const regExp = new Native(source, nativeFlags);
  const positions = hasIndices ? new Native(sourceWithPositions, nativeFlags.replace(/[gy]/g, '') + 'y') : undefined;

  define(regExp, 'flags', (hasIndices ? 'd' : '') + regExp.flags);
  define(regExp, 'source', pattern === '' ? regExp.source : literalText(pattern));
  define(regExp, 'hasIndices', hasIndices);
  define(regExp, 'exec', function exec(text: string): RegExpExecArray | null {
    const match = nativeExec.call(regExp, text);
    if (match === null) return null;
    Object.assign(match, { groups: byName(groupNumbers, match) });
    if (positions !== undefined) {
      const ranges = findRanges(positions, match);
      Object.assign(match, { indices: Object.assign(ranges, { groups: byName(groupNumbers, ranges) }) });
    }
    return match;
  });
  define(regExp, Symbol.replace, (text: string, replacer: Replacer) =>
    Reflect.apply(nativeReplace, regExp, [text, withNamedGroups(groupNumbers, replacer)]),
  );
  // The VM's own versions of these two would copy the expression, and refuse its flags.
  define(regExp, Symbol.split, (text: string, limit?: number) =>
    new Native(source, nativeFlags)[Symbol.split](text, limit),
  );
  define(regExp, Symbol.matchAll, (text: string) => {
    const copy = createRegExp(Native, pattern, flags);
    copy.lastIndex = regExp.lastIndex;
    return matchAll(copy, String(text));
  });
  return regExp;
}
