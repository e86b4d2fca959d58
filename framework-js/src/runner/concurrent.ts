// Runs concurrent tests side by side. Each keeps its own name and assertion counts.

import { noteDoing } from '../channel/notes';
import { append, apply, each, list } from '../channel/primordials';
import type { List } from '../channel/primordials';
import { freshAssertions, swapAssertions } from '../expect/state';
import type { Assertions } from '../expect/state';
import { setCarrier } from '../loop/context';
import type { Carrier } from '../loop/context';
import { defer } from '../loop/loop';
import type { Next } from './attempt';
import { state } from './state';
import type { Test } from './tree';

interface Context {
  test: Test | undefined;
  /** Its share of the matchers' state, while another context is the current one. */
  assertions: Assertions;
}

let current: Context = { test: undefined, assertions: freshAssertions() };

function enter(context: Context): void {
  if (context === current) return;
  current.assertions = swapAssertions(context.assertions);
  current.test = state.test;
  current = context;
  state.test = context.test;
}

function within<T>(context: Context, action: () => T): T {
  const outer = current;
  enter(context);
  try {
    return action();
  } finally {
    enter(outer);
  }
}

let isSideBySide = false;

const carrier: Carrier = (callback) => {
  const context = current;
  return function (this: unknown): unknown {
    const args = arguments;
    const run = (): unknown => apply(callback, this, args);
    // What outlives the group runs as any leftover callback does.
    return isSideBySide ? within(context, run) : run();
  };
};

function unfinished(tests: List<Test>): List<Test> {
  const found = list<Test>();
  each(tests, (test) => {
    if (test.isRunning) append(found, test);
  });
  return found;
}

function noteRunning(tests: List<Test>): void {
  let names = '';
  each(tests, (test) => {
    names += (names === '' ? '"' : ', "') + test.fullName + '"';
  });
  noteDoing('running the concurrent tests ' + names);
}

export function runConcurrently(
  tests: List<Test>,
  limit: number,
  run: (test: Test, next: Next) => void,
  done: Next,
): void {
  const outside = current;
  let started = 0;
  let finished = 0;
  let running = list<Test>();
  const startNext = (): void => {
    const test = tests[started++] as Test;
    running = unfinished(running);
    append(running, test);
    noteRunning(running);
    within({ test, assertions: freshAssertions() }, () => run(test, onFinished));
  };
  const close = (): void => {
    isSideBySide = false;
    setCarrier(undefined);
    defer(done);
  };
  const onFinished = (): void => {
    within(outside, () => {
      if (++finished === tests.length) defer(close);
      else if (started < tests.length) startNext();
    });
  };
  isSideBySide = true;
  setCarrier(carrier);
  each(tests, () => {
    if (started - finished < limit && started < tests.length) startNext();
  });
}
