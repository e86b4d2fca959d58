// Runs test files with the project's test runner, which is `jest-runner` unless it names another.
//
// Jest's command would run the global hooks again, could not be given one project's share of a
// file, and with `-u` would delete snapshot files that Argus accounts for.
'use strict';

const { send } = require('./channel.cjs');
const { describeError } = require('./jest-failures.cjs');
const { globalConfig, load, run, testsOf } = require('./jest-project.cjs');
const { describeFile } = require('./jest-results.cjs');

/** @typedef {{ context: any, path: string }} Test */
/** @typedef {{ onStart: Function, onResult: Function, onFailure: Function }} Listeners */

const stop = new AbortController();
const stopFiles = () => stop.abort();

/**
 * @param {any} runner
 * @param {Test[]} tests
 * @param {unknown} watcher
 * @param {Listeners} listeners
 */
async function runWith(runner, tests, watcher, { onStart, onResult, onFailure }) {
  // In a worker, a test that exits or never yields cannot take `globalTeardown` with it.
  const options = { serial: Boolean(runner.isSerial) };
  if (!runner.supportsEventEmitters) {
    await runner.runTests(tests, watcher, onStart, onResult, onFailure, options);
    return;
  }
  runner.on('test-file-start', (/** @type {unknown[]} */ event) => onStart(...event));
  runner.on('test-file-success', (/** @type {unknown[]} */ event) => onResult(...event));
  runner.on('test-file-failure', (/** @type {unknown[]} */ event) => onFailure(...event));
  await runner.runTests(tests, watcher, options);
}

/** @param {import('./protocol').RunFiles} request */
async function runFiles({ files, workers }) {
  const runtime = load('jest-runtime');
  const config = {
    ...(await globalConfig()),
    // Only Istanbul's counts can be added to those from Hermes.
    coverageProvider: 'babel',
    maxWorkers: workers,
    // With either of these on, a result would not hold the file's logs.
    silent: false,
    verbose: false,
  };
  const options = { console, maxWorkers: config.maxWorkers, watch: false, watchman: config.watchman };
  const tests = await testsOf(files, (project) => (runtime.default ?? runtime).createContext(project, options));

  // Jest 27 keeps the class in another package.
  const TestWatcher = load('jest-watcher').TestWatcher ?? load('@jest/core').TestWatcher;
  const watcher = new TestWatcher({ isWatchMode: false });
  stop.signal.addEventListener('abort', () => watcher.setState({ interrupted: true }));

  /** @type {(test: Test, described: object) => void} */
  const finish = (test, described) => send({ fileFinished: [tests.indexOf(test), described] });
  const listeners = {
    onStart: async (/** @type {Test} */ test) => send({ fileStarted: tests.indexOf(test) }),
    onResult: async (/** @type {Test} */ test, /** @type {unknown} */ result) =>
      finish(test, await describeFile(result, config)),
    // The file did not load, or its worker died.
    onFailure: async (/** @type {Test} */ test, /** @type {unknown} */ error) =>
      finish(test, { jestVersion: run.jestVersion, errors: [describeError(error)] }),
  };
  for (const module of new Set(tests.map((test) => test.context.config.runner))) {
    const own = tests.filter((test) => test.context.config.runner === module);
    const { createScriptTransformer } = load('@jest/transform');
    const transformer = await createScriptTransformer(own[0]?.context.config);
    const Runner = await transformer.requireAndTranspileModule(module);
    if (stop.signal.aborted) return;
    await runWith(new Runner(config, {}), own, watcher, listeners);
  }
}

module.exports = { runFiles, stopFiles };
