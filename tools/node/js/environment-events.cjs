// Gives `handleTestEvent` the events of `jest-circus`, with objects that mirror the tests on Hermes.
'use strict';

const { refuse } = require('./environment-base.cjs');

/** The members of circus's objects that exist only where the tests run. */
const LACKING = new Set(
  `asyncError expand fn hasFocusedTests maxConcurrency parentProcess randomize retryReasons runtimeGlobals seed
   testNamePattern testTimeout timeout`.split(/\s+/),
);

/** @type {(thrown: { message: string, stack: string }) => Error} */
function errorOf({ message, stack }) {
  const [, name = 'Error', text = message] = /^(\w*Error): ([^]*)/.exec(message) ?? [];
  return Object.assign(new Error(text), { name, stack: message + stack });
}

/** @param {any} environment */
function createDispatcher(environment) {
  let isHandling = false;
  /**
   * The handler may skip a test, fail one, and add members of its own. Hermes would miss any other change.
   * @type {(object: any) => any}
   */
  const mirror = (object) => {
    const fixed = new Set([...Object.keys(object), ...LACKING]);
    return new Proxy(object, {
      get: (_, name) => (LACKING.has(String(name)) ? refuse(`reads \`${String(name)}\` in an event`) : object[name]),
      set(_, name, value) {
        const isHonoured = name === 'errors' || (name === 'mode' && value === 'skip' && object.type === 'test');
        const isFixed = Array.isArray(object) || fixed.has(String(name));
        if (isHandling && isFixed && !isHonoured) refuse(`changes \`${String(name)}\` in an event`);
        return Reflect.set(object, name, value);
      },
    });
  };
  /** @type {(name: string, mode: unknown, parent: unknown) => any} */
  const blockOf = (name, mode, parent) =>
    mirror({ type: 'describeBlock', name, mode, parent, children: mirror([]), hooks: mirror([]), tests: mirror([]) });
  const root = blockOf('ROOT_DESCRIBE_BLOCK', undefined, undefined);
  const state = mirror({
    rootDescribeBlock: root,
    currentDescribeBlock: root,
    currentlyRunningTest: null,
    hasStarted: false,
    unhandledErrors: [],
  });
  /** The blocks, hooks and tests, by the numbers that Hermes gives them. */
  const parts = [root];

  /** @param {object} event */
  async function send(event) {
    const mirrored = mirror(event);
    isHandling = true;
    try {
      await environment.handleTestEvent(mirrored, state);
    } finally {
      isHandling = false;
    }
  }

  /** @type {(parent: any, definition: any) => Promise<void>} Replays what the file defined in a block. */
  async function define(parent, { hooks, children }) {
    for (const { id, type } of hooks) {
      parent.hooks.push((parts[id] = mirror({ type, parent })));
      await send({ name: 'add_hook', hookType: type });
    }
    for (const { id, name, mode, concurrent, failing, ...inside } of children) {
      if (inside.children === undefined) {
        const progress = { errors: [], invocations: 0, status: null, startedAt: null, duration: null };
        parent.children.push(
          (parts[id] = mirror({ type: 'test', name, mode, parent, concurrent, failing, ...progress })),
        );
        parent.tests.push(parts[id]);
        await send({ name: 'add_test', testName: name, mode, concurrent, failing });
        continue;
      }
      parent.children.push((state.currentDescribeBlock = parts[id] = blockOf(name, mode, parent)));
      await send({ name: 'start_describe_definition', blockName: name, mode });
      await define(parts[id], inside);
      state.currentDescribeBlock = parent;
      await send({ name: 'finish_describe_definition', blockName: name, mode });
    }
  }

  /** @type {(test: any, name: string, detail: any) => void} */
  function advance(test, name, { failures, duration, numPassingAsserts }) {
    // Until a test is done, circus keeps each error with the place that defined the test.
    test.errors = failures.map(errorOf).map((/** @type {Error} */ it) => (name === 'test_done' ? it : [it, it]));
    const status = /^test_(done|skip|todo)$/.exec(name)?.[1];
    state.currentlyRunningTest = status ? null : test;
    if (status) Object.assign(test, { status, duration, numPassingAsserts });
    if (name === 'test_start') Object.assign(test, { startedAt: Date.now(), invocations: test.invocations + 1 });
  }

  /** @type {(name: string, detail: any) => Promise<object>} */
  return async (name, detail) => {
    if (environment.handleTestEvent === undefined) return {};
    if (name === 'run_start') {
      await define(root, detail);
      state.hasStarted = true;
    }
    const [test, hook, block] = [detail.test, detail.hook, detail.block].map((id) => parts[id]);
    const about = name === 'hook_start' ? {} : { test, describeBlock: hook && !test ? hook.parent : block };
    if (test) advance(test, name, detail);
    const known = new Set(test?.errors);
    await send({ name, hook, ...about, error: detail.error && errorOf(detail.error) });
    /** @param {any} error */
    const describe = (error) => String([error].flat()[0]?.stack ?? [error].flat()[0]);
    const added = (test?.errors ?? []).filter((/** @type {unknown} */ error) => !known.has(error));
    const error = state.unhandledErrors.splice(0).map(describe).join('\n') || undefined;
    return { skips: test?.mode === 'skip', failures: added.map(describe), error };
  };
}

module.exports = { createDispatcher };
