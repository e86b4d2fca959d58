// Runs test files with the project's test runner, which is `jest-runner` unless it names another.
//
// Jest's command would run the global hooks again, could not be given one project's share of a
// file, and with `-u` would delete snapshot files that Argus accounts for.
'use strict';

const path = require('node:path');
const { describeFile, describeFileFailure } = require('./results.cjs');

/** @typedef {import('./project.cjs').Project} Project */
/** @typedef {{ context: any, path: string }} Test */
/** @typedef {{ onStart: Function, onResult: Function, onFailure: Function }} Listeners */

/**
 * Only the projects that have a file here are crawled.
 * @param {Project} project
 * @param {{ project: number, name: string }[]} files
 * @param {any} globalConfig
 * @returns {Promise<Test[]>}
 */
async function createTests(project, files, { maxWorkers, watchman }) {
  const runtime = project.load('jest-runtime');
  const contexts = new Map();
  for (const index of new Set(files.map((file) => file.project))) {
    const config = await project.projectConfig(index);
    const options = { console, maxWorkers, watch: false, watchman };
    contexts.set(index, await (runtime.default ?? runtime).createContext(config, options));
  }
  return files.map((file) => ({
    context: contexts.get(file.project),
    path: path.resolve(project.root, file.name),
  }));
}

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

/**
 * @param {Project} project
 * @param {{ files: { project: number, name: string }[], settings: import('./project.cjs').RunSettings }} question
 * @param {(event: unknown) => void} emit
 * @param {AbortSignal} stop
 */
async function runFiles(project, { files, settings }, emit, stop) {
  const globalConfig = {
    ...(await project.globalConfig(settings)),
    // Only Istanbul's counts can be added to those from Hermes.
    coverageProvider: 'babel',
    maxWorkers: Math.min(settings.workers, files.length),
    // With either of these on, a result would not hold the file's logs.
    silent: false,
    verbose: false,
  };
  const tests = await createTests(project, files, globalConfig);

  // Jest 27 keeps the class in another package.
  const TestWatcher = project.load('jest-watcher').TestWatcher ?? project.load('@jest/core').TestWatcher;
  const watcher = new TestWatcher({ isWatchMode: false });
  stop.addEventListener('abort', () => watcher.setState({ interrupted: true }));

  /** @type {(test: Test, described: unknown) => void} */
  const finish = (test, described) => emit({ finished: [tests.indexOf(test), described] });
  const listeners = {
    onStart: async (/** @type {Test} */ test) => emit({ started: tests.indexOf(test) }),
    onResult: async (/** @type {Test} */ test, /** @type {unknown} */ result) =>
      finish(test, await describeFile(project, result, globalConfig)),
    onFailure: async (/** @type {Test} */ test, /** @type {unknown} */ error) =>
      finish(test, describeFileFailure(project, error)),
  };
  for (const module of new Set(tests.map((test) => test.context.config.runner))) {
    const own = tests.filter((test) => test.context.config.runner === module);
    const { createScriptTransformer } = project.load('@jest/transform');
    const transformer = await createScriptTransformer(own[0]?.context.config);
    const Runner = await transformer.requireAndTranspileModule(module);
    if (stop.aborted) return;
    await runWith(new Runner(globalConfig, {}), own, watcher, listeners);
  }
}

module.exports = { runFiles };
