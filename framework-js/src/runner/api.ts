// `describe`, `test` and the hooks: the functions that build the tree.

import { RealError, append, apply, each, isObject, list, objectKeys, toText } from '../channel/primordials';
import type { Callable } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import { failureAt } from '../channel/thrown';
import { inspectLazily } from '../console/lazy-format';
import { fail, root, state } from './state';
import { createBlock, createTest, testsOf } from './tree';
import type { Attempts, Block, Body, HookType, Mode, TestOptions } from './tree';

/** `site` is how `jest-each` passes on the place of its table. */
export type Define = (title: unknown, fn?: unknown, timeout?: unknown, site?: Error) => void;
export type Each = (table: unknown, ...template: unknown[]) => Define;
export type Tabular = Define & { each: Each };
export type Hook = (fn: unknown, timeout?: unknown) => void;
export type Describe = Tabular & { only: Tabular; skip: Tabular };
export type Fallible = Tabular & { failing: Tabular };
export type Focusable = Fallible & { only: Fallible; skip: Fallible };
export type TestFunction = Focusable & { concurrent: Focusable; todo: (title: unknown) => void };

interface JestEach {
  bind(define: Define, supportsDone: boolean, needsSite: boolean): Each;
}

let jestEach: JestEach | undefined;
let openBlock = root;

export function titleOf(title: unknown): string {
  if (typeof title === 'string') return title;
  if (typeof title === 'number' || title === undefined) return toText(title);
  if (typeof title === 'function' && title.name) return toText(title.name);
  throw new RealError(
    'Invalid first argument, ' +
      inspectLazily(title) +
      '. It must be a named class, named function, number, or string.',
  );
}

function callbackOf(fn: unknown, advice: string): Callable {
  if (typeof fn === 'function') return fn as Callable;
  if (fn === undefined) throw new RealError('Missing second argument. It must be a callback function.' + advice);
  throw new RealError('Invalid second argument, ' + inspectLazily(fn) + '. It must be a callback function.');
}

function bodyOf(kind: Body['kind'], fn: Callable, timeout: unknown, site: Error): Body {
  return {
    kind,
    fn,
    site,
    timeout: timeout ? +timeout : undefined,
  };
}

/** Catching an exception must not hide a definition that was lost, so this fails the run instead. */
function isTooLate(what: 'Tests' | 'Hooks' | 'Blocks', site: Error): boolean {
  if (!state.hasStarted) return false;
  const message =
    state.test === undefined
      ? what + ' must be defined synchronously, before the tests start to run.'
      : what + ' cannot be nested in a test, and this is inside "' + state.test.title + '".';
  fail(state.test, failureAt('Error: ' + message, site));
  return true;
}

function withTable(define: Define, supportsDone: boolean): Tabular {
  const tabular = define as Tabular;
  tabular.each = function (): Define {
    jestEach ??= withPristineBuiltins(() => require('jest-each') as JestEach);
    return apply(jestEach.bind(define, supportsDone, true), undefined, arguments) as Define;
  };
  return tabular;
}

function rejectIdleHooks(): void {
  if (state.dialect === 'vitest' || testsOf(openBlock).length > 0) return;
  each(objectKeys(openBlock.hooks) as HookType[], (type) => {
    const message = 'Error: Invalid: ' + type + '() may not be used in a describe block containing no tests.';
    each(openBlock.hooks[type], (body) => fail(undefined, failureAt(message, body.site)));
  });
}

function collect(block: Block, body: Callable): void {
  const outer = openBlock;
  openBlock = block;
  try {
    const returned = body();
    rejectIdleHooks();
    if (returned === undefined || state.dialect === 'vitest') return;
    throw new RealError(
      isObject(returned) && typeof returned['then'] === 'function'
        ? 'Returning a Promise from "describe" is not supported. Tests must be defined synchronously.'
        : 'A "describe" callback must not return a value.',
    );
  } finally {
    openBlock = outer;
  }
}

const deferred = list<() => void>();

/** Vitest calls a `describe` callback only after the code around it has run to its end. */
export function collectDeferredBlocks(): void {
  for (let i = 0; i < deferred.length; i++) (deferred[i] as () => void)();
}

function describeWith(mode: Mode): Tabular {
  return withTable((title, fn) => {
    const body = callbackOf(fn, '');
    const block = createBlock(openBlock, titleOf(title), mode);
    if (state.hasStarted && isTooLate('Blocks', new RealError())) return;
    append(openBlock.children, block);
    if (state.dialect === 'vitest') append(deferred, () => collect(block, body));
    else collect(block, body);
  }, false);
}

function addTest(title: unknown, body: Body, options: TestOptions): void {
  const test = createTest(openBlock, titleOf(title), body, options);
  if (!isTooLate('Tests', body.site)) append(openBlock.children, test);
}

/** Gives these attempts to each test that `declare` adds. A table adds several. */
export function withAttempts(attempts: Attempts, declare: () => void): void {
  const children = openBlock.children;
  const first = children.length;
  declare();
  for (let i = first; i < children.length; i++) {
    const child = children[i];
    if (child?.isBlock === false) child.attempts = attempts;
  }
}

function testWith(options: TestOptions): Tabular {
  return withTable((title, fn, timeout, site) => {
    const callback = callbackOf(fn, ' Perhaps you want to use `test.todo` for a test placeholder.');
    const takesNoDone = options.concurrent && state.dialect === 'jest29';
    const body = takesNoDone ? (): unknown => callback() : callback;
    addTest(title, bodyOf('test', body, timeout, site ?? new RealError()), options);
  }, !options.concurrent && !options.failing);
}

function fallible(mode: Mode, concurrent: boolean): Fallible {
  const test = testWith({ mode, concurrent, failing: false }) as Fallible;
  test.failing = testWith({ mode, concurrent, failing: true });
  return test;
}

function focusable(concurrent: boolean): Focusable {
  const test = fallible(undefined, concurrent) as Focusable;
  test.only = fallible('only', concurrent);
  test.skip = fallible('skip', concurrent);
  return test;
}

function hook(type: HookType): Hook {
  return (fn, timeout) => {
    if (typeof fn !== 'function') throw new RealError('Invalid first argument. It must be a callback function.');
    const body = bodyOf('hook', fn as Callable, timeout, new RealError());
    if (!isTooLate('Hooks', body.site)) append(openBlock.hooks[type], body);
  };
}

const describe = describeWith(undefined) as Describe;
describe.only = describeWith('only');
describe.skip = describeWith('skip');

const test = focusable(false) as TestFunction;
test.concurrent = focusable(true);
test.todo = function (title): void {
  if (arguments.length > 1 || typeof title !== 'string') {
    throw new RealError('Todo must be called with only a description.');
  }
  const body = bodyOf('test', () => {}, undefined, new RealError());
  addTest(title, body, { mode: 'todo', concurrent: false, failing: false });
};

export const testApi = {
  describe,
  fdescribe: describe.only,
  xdescribe: describe.skip,
  test,
  it: test,
  fit: test.only,
  xit: test.skip,
  xtest: test.skip,
  beforeAll: hook('beforeAll'),
  beforeEach: hook('beforeEach'),
  afterEach: hook('afterEach'),
  afterAll: hook('afterAll'),
};
