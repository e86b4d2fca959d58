// The names under which snapshots are stored. Written without the built-ins that a test can replace.

import { charCodeAt, each, encodeText, slice } from '../channel/primordials';
import { state } from '../runner/state';
import type { TestInfo } from '../runner/state';
import type { Test } from '../runner/tree';

const isHigh = (unit: number): boolean => unit >= 0xd800 && unit < 0xdc00;
const isLow = (unit: number): boolean => unit >= 0xdc00 && unit < 0xe000;
const HEX = '0123456789abcdef';

/** This asks the VM, which is many times faster than a loop. */
function isWellFormed(text: string): boolean {
  try {
    encodeText(text);
    return true;
  } catch {
    return false;
  }
}

/** UTF-8 cannot hold half of a surrogate pair, so a file gets it spelled out. */
export function storable(text: string): string {
  if (isWellFormed(text)) return text;
  let result = '';
  let copied = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = charCodeAt(text, i);
    if (unit < 0xd800 || unit >= 0xe000) continue;
    if (isHigh(unit) && isLow(charCodeAt(text, i + 1))) {
      i++;
      continue;
    }
    result += slice(text, copied, i) + '\\ud' + HEX[(unit >> 8) & 15] + HEX[(unit >> 4) & 15] + HEX[unit & 15];
    copied = i + 1;
  }
  return result + slice(text, copied);
}

function hintSeparator(): string {
  return state.dialect === 'vitest' ? ' > ' : ': ';
}

export function testName(test: TestInfo): string {
  if (state.dialect !== 'vitest') return test.fullName;
  let name = '';
  each((test as Test).parent.titles, (title) => {
    name += title + ' > ';
  });
  return name + test.title;
}

/** A key without its number. */
export function keyStem(name: string, hint?: string): string {
  const stem = storable(name !== '' && hint ? name + hintSeparator() + hint : name);
  if (state.dialect !== 'jest30') return stem;
  let escaped = '';
  for (let i = 0; i < stem.length; i++) {
    escaped += stem[i] === '\n' ? '\\n' : stem[i] === '\r' ? '\\r' : stem[i];
  }
  return escaped;
}

/** Whether a test with one of these stems could have asked for `key`, with a hint or without. */
export function belongsToAny(key: string, stems: Readonly<Record<string, true | undefined>>): boolean {
  const separator = hintSeparator();
  let lastSpace = -1;
  for (let i = 0; i < key.length; i++) {
    if (key[i] === ' ') lastSpace = i;
    const startsHint = key[i] === separator[0] && slice(key, i, i + separator.length) === separator;
    if (startsHint && stems[slice(key, 0, i)] === true) return true;
  }
  const endsInNumber = lastSpace >= 0 && +slice(key, lastSpace) > 0;
  return endsInNumber && stems[slice(key, 0, lastSpace)] === true;
}
