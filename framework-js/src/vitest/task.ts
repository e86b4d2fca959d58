// One attempt at a test, in the shape that Vitest's matchers call a task, and how it ends.

import { printDiffOrStringify } from '@vitest/utils/diff';

import { append } from '../channel/primordials';
import { rememberColours } from '../expect/colours';
import { matcherState } from '../expect/state';
import { currentTest, finalHooks, onTestStart } from '../runner/state';
import type { TestInfo } from '../runner/state';
import { testName } from '../snapshots/keys';

export interface Task {
  readonly type: 'test';
  readonly name: string;
  readonly fullTestName: string;
  /** The `resolves` and `rejects` assertions that have not settled. */
  readonly promises: Promise<unknown>[];
  /** Called after the `afterEach` hooks, the last one first. */
  readonly onFinished: (() => unknown)[];
  /** `expect.soft` leaves its failures here. */
  readonly result: { readonly errors: unknown[] };
}

interface Comparison {
  message?: unknown;
  readonly actual?: unknown;
  readonly expected?: unknown;
  readonly showDiff?: boolean;
  /** A soft failure comes with its diff already made. */
  readonly diff?: string;
}

const tasks = new WeakMap<TestInfo, Task>();

export function currentTask(): Task | undefined {
  const test = currentTest();
  if (test === undefined) return undefined;
  if (!tasks.has(test)) {
    tasks.set(test, {
      type: 'test',
      name: test.title,
      fullTestName: testName(test),
      promises: [],
      onFinished: [],
      result: { errors: [] },
    });
  }
  return tasks.get(test);
}

/** Chai's messages abbreviate the values. Vitest's report adds their diff, and so does this. */
export function withDiff(thrown: unknown): unknown {
  if (typeof thrown !== 'object' || thrown === null) return thrown;
  const { message, actual, expected, showDiff, diff }: Comparison = thrown;
  const hasDiff = showDiff ?? (actual !== undefined && expected !== undefined);
  if (!hasDiff || typeof message !== 'string') return thrown;
  const explained = rememberColours(() => {
    const difference = diff ?? printDiffOrStringify(actual, expected);
    return difference ? `${message}\n\n${difference}` : message;
  });
  Reflect.set(thrown, 'message', explained);
  return thrown;
}

/** Every finisher runs, whatever the others throw. */
async function finishTask(): Promise<void> {
  const task = currentTask();
  if (task === undefined) return;
  for (let finisher = task.onFinished.pop(); finisher !== undefined; finisher = task.onFinished.pop()) {
    try {
      // oxlint-disable-next-line no-await-in-loop -- they run in order
      await finisher();
    } catch (error) {
      task.result.errors.push(error);
    }
  }
  for (const error of task.result.errors) matcherState.suppressedErrors.push(withDiff(error));
}

onTestStart((test) => tasks.delete(test));
append(finalHooks, { kind: 'hook', fn: finishTask, timeout: undefined, site: new Error() });
