// Decides, before anything runs, which tests will not, and in what order the others go.

import { apply, dictionary, each } from '../channel/primordials';
import type { List } from '../channel/primordials';
import { shufflingNumbers, turn } from '../realm/random';
import type { RunOptions } from '../wire';
import { state } from './state';
import { testsOf } from './tree';
import type { Block, Test } from './tree';

const Pattern = RegExp;
const exec = RegExp.prototype.exec;

/** A block's mode passes to its own tests, unless it is `only` and one of them says so too. */
function inheritModes(block: Block): void {
  let mode = block.mode;
  each(block.children, (child) => {
    if (child.isBlock) inheritModes(child);
    else if (mode === 'only' && child.mode === 'only') mode = undefined;
  });
  each(block.children, (child) => {
    if (!child.isBlock) child.mode = mode === 'skip' ? mode : (child.mode ?? mode);
  });
}

function shuffle(block: Block, random: () => number): void {
  const children = block.children;
  for (let i = children.length - 1; i > 0; i--) {
    const other = (random() * (i + 1)) | 0;
    const child = children[i] as Block | Test;
    children[i] = children[other] as Block | Test;
    children[other] = child;
  }
  each(children, (child) => {
    if (child.isBlock) shuffle(child, random);
  });
}

function keepOnly(tests: List<Test>, places: ArrayLike<number>): void {
  const isKept = dictionary<true>();
  each(places, (place) => (isKept[place] = true));
  let place = 0;
  each(tests, (test) => {
    if (test.isInShard && isKept[place++] !== true) test.status = 'skipped';
  });
}

/** Returns every test, in the order of the report. */
export function plan(root: Block, options: RunOptions): List<Test> {
  inheritModes(root);
  const tests = testsOf(root);
  const source = options.testNamePattern;
  const pattern = source === null ? undefined : new Pattern(source, 'i');
  each(tests, (test) => {
    state.isFocused ||= test.mode === 'only';
  });
  let index = 0;
  each(tests, (test) => {
    test.number = index++;
    test.isInShard = options.shard === null || test.number % options.shard.total === options.shard.index;
    const isWanted =
      test.isInShard &&
      test.mode !== 'skip' &&
      !(state.isFocused && test.mode === undefined) &&
      (pattern === undefined || apply(exec, pattern, [test.fullName]) !== null);
    if (!isWanted) test.status = 'skipped';
    else if (test.mode === 'todo') test.status = 'todo';
  });
  if (options.randomize) shuffle(root, shufflingNumbers());
  const ordered = options.randomize ? testsOf(root) : tests;
  const only = turn().only;
  if (only !== null) keepOnly(ordered, only);
  return ordered;
}
