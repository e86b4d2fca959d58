// The project's `testEnvironment`, which runs in Node. `environment.cjs` in `tools/node` is the other side.

import { ask, canWait } from '../channel/ask';
import { noteLog } from '../channel/notes';
import { append, define, each, objectKeys, realm } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import { failureAt } from '../channel/thrown';
import { leaveForJest, stopForJest } from '../realm/needs-node';
import type { EnvironmentGlobals, EnvironmentReply, EnvironmentUse, RuntimeConfig, Thrown } from '../wire';
import { fail, listeners, root, state, type Subject } from './state';
import type { Block, Test } from './tree';

const { getOwnPropertyDescriptor } = Object;
const { stringify } = JSON;

/** The globals that the environment has a copy of. An opaque one has a getter here, and no JSON. */
const shared = new Map<string, { readonly held: unknown; readonly json?: string | undefined }>();
/** The number by which Node knows each block, hook and test. */
const ids = new Map<Subject, number>([[root, 0]]);
let hasEvents = false;

function jsonOf(value: unknown): string | undefined {
  try {
    return stringify(value);
  } catch {
    return undefined;
  }
}

function install(name: string, descriptor: PropertyDescriptor): void {
  const isDone = define(realm, name, { ...descriptor, configurable: true });
  if (!isDone) leaveForJest(`a \`testEnvironment\` that replaces \`${name}\``);
}

function receive({ plain, opaque }: EnvironmentGlobals): void {
  const put = (name: string, value: unknown): void => install(name, { value, writable: true, enumerable: true });
  each(objectKeys(plain), (name) => {
    put(name, plain[name]);
    shared.set(name, { held: plain[name], json: jsonOf(plain[name]) });
  });
  each(opaque, (name) => {
    // The environment put it there for whoever reads it, so the app's code too sends the file.
    const get = (): never => stopForJest(`the global \`${name}\` of its \`testEnvironment\``);
    install(name, { get, set: (value) => put(name, value), enumerable: false });
    shared.set(name, { held: get });
  });
}

/** Node has its own copy of each global, so a file that changes one which the environment can see needs Jest. */
function checkCopies(read: readonly string[]): void {
  const differs = (name: string): void => leaveForJest(`the global \`${name}\`, which its \`testEnvironment\` reads`);
  shared.forEach(({ held, json }, name) => json !== undefined && jsonOf(held) !== json && differs(name));
  each(read, (name) => {
    const present = getOwnPropertyDescriptor(realm, name);
    if ((present?.get ?? present?.value) !== shared.get(name)?.held) differs(name);
  });
}

function idOf(part: Subject): number {
  if (!ids.has(part)) ids.set(part, ids.size);
  return ids.get(part)!;
}

function definitionOf(block: Block): object {
  const hooks = Object.entries(block.hooks).flatMap(([type, all]) => Array.from(all, (it) => ({ id: idOf(it), type })));
  const children = Array.from(block.children, (child) => {
    const common = { id: idOf(child), mode: child.mode };
    if (child.isBlock) return { ...common, name: child.titles[child.titles.length - 1], ...definitionOf(child) };
    return { ...common, name: child.title, concurrent: child.concurrent, failing: child.failing };
  });
  return { hooks, children };
}

function detailOf(
  step: string,
  subject: Subject | undefined,
  test: Test | undefined,
  error: Thrown | undefined,
): object {
  if (step === 'run_start' && hasEvents) return definitionOf(root);
  const failures = [...Array.from(test?.failures ?? []), ...(error === undefined ? [] : [error])];
  const part = step.startsWith('hook_') ? 'hook' : step.startsWith('run_describe_') ? 'block' : 'unused';
  const progress = { duration: test?.durationMs, numPassingAsserts: test?.passingAssertions };
  return { [part]: subject && ids.get(subject), test: test && ids.get(test), failures, error, ...progress };
}

function takeStep(step: string, subject?: Subject, error?: Thrown): void {
  // The runner waits for a setup file as for a hook, which Jest has no event for.
  if (step.startsWith('hook_') && !ids.has(subject!)) return;
  const test = subject !== undefined && 'body' in subject ? subject : state.test;
  const detail = stringify(detailOf(step, subject, test, error));
  // A sealed program has nobody to ask.
  const reply = canWait ? (ask('environment', step, detail) as EnvironmentReply | null) : null;
  if (reply === null) {
    state.onStep = undefined;
    return stopForJest(
      `a \`testEnvironment\` that runs for each file${canWait ? '' : ', which a stock Hermes V1 cannot wait for'}`,
    );
  }
  hasEvents = reply.hasEvents;
  if (reply.printed !== '') noteLog('stdout', reply.printed.trimEnd());
  checkCopies(reply.read);
  if (reply.needs !== null) leaveForJest(`a \`testEnvironment\` that ${reply.needs}`);
  if (step !== 'teardown') receive(reply.globals);
  if (step === 'test_start' && reply.skips) test!.status = 'skipped';
  each(reply.failures, (message) => append(test!.failures, failureAt(message, undefined)));
  if (reply.error === null) return;
  hasEvents = false;
  if (step === 'construct' || step === 'setup') throw new Error(reply.error);
  fail(undefined, failureAt(reply.error, undefined));
}

export function installEnvironment(use: EnvironmentUse, config: RuntimeConfig): void {
  let isConstructed = false;
  const hear = (step: string, subject?: Subject, error?: Thrown): void => {
    if (!isConstructed) {
      isConstructed = true;
      each(objectKeys(config.globals), (name) => {
        shared.set(name, { held: config.globals[name], json: jsonOf(config.globals[name]) });
      });
      receive({ plain: {}, opaque: use.opaque });
      if (use.isLive) takeStep('construct');
    }
    if (use.isLive && (step === 'setup' || step === 'teardown' || (hasEvents && step !== 'construct'))) {
      takeStep(step, subject, error);
    } else if (step === 'teardown' && use.hasTeardown) checkCopies([]);
  };
  state.onStep = (step, subject, error) => withPristineBuiltins(() => hear(step, subject, error));
  append(listeners.testStart, (test) => state.onStep?.('test_started', test as Test));
  append(listeners.testRetry, (test) => each(['test_retry', 'test_start'], (it) => state.onStep?.(it, test as Test)));
  append(listeners.testEnd, (test, status) => {
    if (status === 'skipped' || status === 'todo')
      state.onStep?.(status === 'todo' ? 'test_todo' : 'test_skip', test as Test);
  });
  append(listeners.fileEnd, () => state.onStep?.('run_finish'));
}
