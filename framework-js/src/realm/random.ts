// `Math.random`, from the run's seed and the test file's name, so that any run can be repeated.

import { ask } from '../channel/ask';
import { noteChanceUsed } from '../channel/findings';
import { charCodeAt, define } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import type { Turn } from '../wire';

type Callers = typeof import('./caller-role');

const multiply = Math.imul;

/** The file's own numbers. They are made on first use, since a parent that asks for them is one file's alone. */
let own: (() => number) | undefined;
/** While the setup files run: the numbers for packages, which every file gets. */
let shared: (() => number) | undefined;
/** Each test has its own numbers, so that it draws the same when it runs alone. */
let testNumber = -1;

export function turn(): Turn {
  return ask('turn', '', '') as Turn;
}

/** MurmurHash3's finaliser. */
function mix(counter: number): number {
  let bits = multiply(counter ^ (counter >>> 16), 0x85ebca6b);
  bits = multiply(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** Numbers in [0, 1), from two Weyl sequences that give 26 and 27 of their bits. */
function numbersFrom(text: string): () => number {
  let high = 0;
  let low = 1;
  for (let i = 0; i < text.length; i++) {
    high = mix(high + charCodeAt(text, i));
    low = mix(low + high);
  }
  return () => {
    high = (high + 0x9e3779b9) | 0;
    low = (low + 0x7f4a7c15) | 0;
    return ((mix(high) >>> 6) * 0x8000000 + (mix(low) >>> 5)) / 0x20000000000000;
  };
}

/** Numbers in [0, 1) with 32 bits each, for the order of the tests. */
export function shufflingNumbers(): () => number {
  let counter = turn().seed;
  return () => mix((counter = (counter + 0x9e3779b9) | 0)) / 0x100000000;
}

/** A number that no other file draws. */
export function ownRandom(): number {
  noteChanceUsed();
  own ??= numbersFrom(turn().seed + ' ' + testNumber + ' ' + (ask('testFile', '', '') as string));
  return own();
}

function isPackageLoading(): boolean {
  return withPristineBuiltins(() => (require('./caller-role') as Callers).isCalledByPackagesAlone());
}

/** `seed` is the one that all the children of a parent have in common. */
export function installRandom(seed: number): void {
  shared = numbersFrom('' + seed);
  const methods = {
    random(): number {
      if (shared === undefined || own !== undefined || !isPackageLoading()) return ownRandom();
      noteChanceUsed();
      return shared();
    },
  };
  define(Math, 'random', { value: methods.random, writable: true, configurable: true });
}

export function endSharedNumbers(): void {
  shared = undefined;
}

export function useNumbersOfTest(number: number): void {
  testNumber = number;
  own = undefined;
}
