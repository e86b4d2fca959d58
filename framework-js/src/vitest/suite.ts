// Vitest's way to declare tests and hooks, over the same runner as Jest's.

import { testApi, withAttempts } from '../runner/api';
import { currentTest, skipCurrentTest } from '../runner/state';
import type { Attempts } from '../runner/tree';
import { expect } from './expect';
import { currentTask, withDiff } from './task';

type Body = (...args: unknown[]) => unknown;
type Each = (...table: unknown[]) => Body;
type Declare = Body & Record<string, unknown> & { each: Each };
type Kind = 'test' | 'describe';

interface Options {
  readonly skip?: boolean;
  readonly only?: boolean;
  readonly todo?: boolean;
  readonly fails?: boolean;
  readonly concurrent?: boolean;
  readonly timeout?: number;
  readonly retry?: number;
  readonly repeats?: number;
}

const MODIFIERS = ['skip', 'only', 'todo', 'fails', 'concurrent', 'sequential'];
const INHERITED = ['timeout', 'retry', 'repeats'];
const SKIPPED = Symbol('skipped');
const runner = testApi as unknown as Record<string, Declare>;
/** What the suite that is being collected hands down. */
let inherited: Options = {};

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

function onTestFinished(finisher: Body): void {
  const task = currentTask();
  if (task === undefined) throw new Error('onTestFinished() can only be called inside a test.');
  const own = currentContext();
  task.onFinished.push(() => finisher(own));
}

function createContext(): object {
  return {
    expect,
    onTestFinished,
    task: { name: currentTest()?.title },
    skip(condition?: unknown): void {
      if (condition === false) return;
      skipCurrentTest();
      throw SKIPPED;
    },
  };
}

let context: object | undefined;
let contextOwner: unknown;

/** Hooks and their test share one context. */
function currentContext(): object {
  if (context === undefined || contextOwner !== currentTest()) {
    contextOwner = currentTest();
    context = createContext();
  }
  return context;
}

/** Calls a test's body or a hook. */
async function call(body: Body, args: unknown[]): Promise<unknown> {
  try {
    const returned = await body(...args);
    // Vitest waits for the assertions that the body forgot to await.
    await Promise.all(currentTask()?.promises ?? []);
    return returned;
  } catch (error) {
    throw withDiff(error);
  }
}

async function runBody(body: Body, args: unknown[], options: Options): Promise<void> {
  const softFailures = currentTask()?.result.errors ?? [];
  try {
    await call(body, args);
    // A soft failure is enough for a test that is meant to fail.
    if (options.fails === true && softFailures.length > 0) throw softFailures[0];
  } finally {
    if (options.fails === true) softFailures.length = 0;
  }
}

function attemptsOf({ retry = 0, repeats = 0, fails }: Options): Attempts {
  // Vitest retries a test that is meant to fail while it does fail, so each attempt has to.
  return fails === true ? { retries: 0, repeats: retry } : { retries: retry, repeats };
}

function collect(body: Body | undefined, args: unknown[], options: Options): unknown {
  const outer = inherited;
  inherited = Object.fromEntries(Object.entries(options).filter(([name]) => INHERITED.includes(name)));
  try {
    return body?.(...args);
  } finally {
    inherited = outer;
  }
}

function pickDeclare(kind: Kind, options: Options): Declare {
  let declare = runner[kind] as Declare;
  if (options.skip === true || options.todo === true) return declare['skip'] as Declare;
  if (options.only === true) declare = declare['only'] as Declare;
  if (kind === 'test' && options.fails === true) declare = declare['failing'] as Declare;
  return declare;
}

/** `each` spreads a row over the arguments of the body; `for` passes it whole. */
function declarer(kind: Kind, flags: Options, table?: { rows: unknown[]; spread: boolean }): Body {
  return (name, second, third) => {
    const [body, given] = typeof second === 'object' ? [third, second] : [second, third];
    const own = typeof given === 'number' ? { timeout: given } : (given as object);
    const options: Options = { ...inherited, ...flags, ...own };
    const title = typeof name === 'function' ? name.name || '<anonymous>' : String(name);
    if (kind === 'test' && (options.todo === true || body === undefined) && options.skip !== true) {
      return ((runner['test'] as Declare)['todo'] as Body)(title);
    }
    // Hermes 0.12 counts a rest parameter, and a body with a parameter is given `done`.
    const run = function (): unknown {
      const row = Array.from<unknown>(arguments);
      let args = row;
      if (table?.spread === false) args = [Array.isArray((table.rows[0] as unknown[])[0]) ? row : row[0]];
      if (kind === 'test') {
        return runBody(body as Body, table?.spread === true ? args : [...args, currentContext()], options);
      }
      // Tests declared after an `await` would land outside their suite.
      if (!isThenable(collect(body as Body | undefined, args, options))) return undefined;
      throw new Error(`Argus does not support an async describe('${title}'). Await in beforeAll(), or above it.`);
    };
    const declare = pickDeclare(kind, options);
    const define = table === undefined ? declare : declare.each(...table.rows);
    return withAttempts(attemptsOf(options), () => define(title, run, options.timeout));
  };
}

function createChain(kind: Kind, flags: Options): Body {
  const chain = Object.assign(declarer(kind, flags), {
    each: (...rows: unknown[]) => declarer(kind, flags, { rows, spread: true }),
    for: (...rows: unknown[]) => declarer(kind, flags, { rows, spread: false }),
    skipIf: (condition: unknown) => (condition ? createChain(kind, { ...flags, skip: true }) : chain),
    runIf: (condition: unknown) => (condition ? chain : createChain(kind, { ...flags, skip: true })),
    extend(): never {
      throw new Error(
        "Argus does not support test.extend(): fixtures are found by reading a function's source, " +
          'which Hermes does not keep. Set them up in beforeEach().',
      );
    },
  }) as Body;
  for (const modifier of MODIFIERS) {
    Object.defineProperty(chain, modifier, { get: () => createChain(kind, { ...flags, [modifier]: true }) });
  }
  return chain;
}

/** A `before` hook may return its own clean-up. */
function beforeHook(before: string, after: string): (hook: Body, timeout?: number) => void {
  return (hook, timeout) => {
    let cleanUp: unknown;
    runner[before]?.(async () => {
      cleanUp = undefined;
      cleanUp = await call(hook, [currentContext()]);
    }, timeout);
    runner[after]?.(async () => {
      if (typeof cleanUp === 'function') await call(cleanUp as Body, []);
    }, timeout);
  };
}

function afterHook(after: string): (hook: Body, timeout?: number) => void {
  return (hook, timeout) => {
    runner[after]?.(async () => void (await call(hook, [currentContext()])), timeout);
  };
}

const test = createChain('test', {});
const describe = createChain('describe', {});

export const suiteApi = {
  test,
  it: test,
  describe,
  suite: describe,
  beforeAll: beforeHook('beforeAll', 'afterAll'),
  beforeEach: beforeHook('beforeEach', 'afterEach'),
  afterAll: afterHook('afterAll'),
  afterEach: afterHook('afterEach'),
  onTestFinished,
};
