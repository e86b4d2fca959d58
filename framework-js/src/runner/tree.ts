// The blocks, tests and hooks of a file.

import { append, appendAll, list } from '../channel/primordials';
import type { Callable, List } from '../channel/primordials';
import type { TestStatus, Thrown } from '../wire';

export type Mode = 'skip' | 'only' | 'todo' | undefined;
export type HookType = 'beforeAll' | 'beforeEach' | 'afterEach' | 'afterAll';

/** A function of the user's that the runner calls and waits for. */
export interface Body {
  readonly kind: 'test' | 'hook';
  readonly fn: Callable;
  readonly timeout: number | undefined;
  /** Made where the test or hook was defined. */
  readonly site: Error;
}

export interface Block {
  readonly isBlock: true;
  readonly parent: Block | undefined;
  /** The titles of this block and those around it, outermost first. */
  readonly titles: List<string>;
  readonly mode: Mode;
  readonly children: List<Block | Test>;
  readonly hooks: Readonly<Record<HookType, List<Body>>>;
}

/** What the rest of the framework may know about a test. */
export interface TestInfo {
  readonly title: string;
  readonly fullName: string;
  readonly failing: boolean;
  readonly concurrent: boolean;
}

export interface TestOptions {
  readonly mode: Mode;
  readonly failing: boolean;
  readonly concurrent: boolean;
}

/** How often a test runs, where the test itself says so, as under Vitest. */
export interface Attempts {
  /** Further attempts after one that fails. They follow at once. */
  readonly retries: number;
  /** Further rounds after one that passes. Each has its own retries. */
  readonly repeats: number;
}

export interface Test extends TestInfo {
  readonly isBlock: false;
  readonly parent: Block;
  readonly ancestors: List<string>;
  readonly body: Body;
  mode: Mode;
  attempts: Attempts | undefined;
  /** Its place among the file's tests, as they are written. */
  number: number;
  /** False for a test that another shard runs and reports. */
  isInShard: boolean;
  /** Set before the run for a test that will not run, and afterwards for the others. */
  status: TestStatus | undefined;
  isRunning: boolean;
  /** Under Jest 29 a concurrent test runs ahead of its turn, and is concluded when that comes. */
  earlyRun: 'started' | 'ended' | undefined;
  onEarlyEnd: (() => void) | undefined;
  hasSkippedItself: boolean;
  durationMs: number;
  passingAssertions: number;
  failures: List<Thrown>;
  readonly retriedFailures: List<Thrown>;
}

export function createBlock(parent: Block | undefined, title: string, mode: Mode): Block {
  const titles = list<string>();
  if (parent !== undefined) append(appendAll(titles, parent.titles), title);
  return {
    isBlock: true,
    parent,
    titles,
    mode: mode ?? parent?.mode,
    children: list(),
    hooks: { beforeAll: list(), beforeEach: list(), afterEach: list(), afterAll: list() },
  };
}

export function nameOf(block: Block): string {
  let name = '';
  for (let i = 0; i < block.titles.length; i++) name += (i === 0 ? '' : ' ') + block.titles[i];
  return name;
}

export function createTest(parent: Block, title: string, body: Body, options: TestOptions): Test {
  return {
    isBlock: false,
    parent,
    ancestors: parent.titles,
    title,
    fullName: parent.titles.length === 0 ? title : nameOf(parent) + ' ' + title,
    body,
    mode: options.mode,
    failing: options.failing,
    concurrent: options.concurrent,
    attempts: undefined,
    number: 0,
    isInShard: true,
    status: undefined,
    isRunning: false,
    earlyRun: undefined,
    onEarlyEnd: undefined,
    hasSkippedItself: false,
    durationMs: 0,
    passingAssertions: 0,
    failures: list(),
    retriedFailures: list(),
  };
}

/** Every test under `block`, in order. */
export function testsOf(block: Block, tests?: List<Test>): List<Test> {
  const found = tests ?? list<Test>();
  for (let i = 0; i < block.children.length; i++) {
    const child = block.children[i] as Block | Test;
    if (child.isBlock) testsOf(child, found);
    else append(found, child);
  }
  return found;
}
