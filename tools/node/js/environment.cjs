// Runs a `testEnvironment`: once to see whether it does more than to set globals, and if it does,
// around each test file while that runs on Hermes.
'use strict';

const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { isDeepStrictEqual } = require('node:util');
const base = require('./environment-base.cjs');
const { createDispatcher } = require('./environment-events.cjs');
const { failureOf } = require('./errors.cjs');
const { unnoted, wrap } = require('./inputs.cjs');
const { globalConfig, load, projectConfig, run } = require('./jest-project.cjs');

/** @import { EnvironmentModule, Findings, OpenEnvironment, StepEnvironment, TryEnvironment } from './protocol' */

/** @type {(environment: EnvironmentModule) => object} What Argus knows of the project's config. */
const knownConfig = ({ module, options, globals }) => ({
  rootDir: module.rootDir,
  globals,
  testEnvironmentOptions: options,
});

/**
 * It is live if it does anything that one run cannot stand for. Then it is stopped, and has had no effect.
 * @type {(environment: EnvironmentModule) => Promise<Findings>}
 */
async function tryOnce(environment) {
  const found = /** @type {Findings} */ ({ isLive: false });
  /** @type {(known: any) => object} */
  const only = (known) => new Proxy(known, { get: (_, name) => known[name] ?? ((found.isLive = true), '') });
  const stop = () => {
    found.isLive = true;
    throw new Error('It must be run for each file.');
  };
  const Environment = await base.loadEnvironment(environment).catch(() => undefined);
  const life = base.beginLife(environment.globals, stop);
  try {
    const { rootDir } = environment.module;
    const instance = base.construct(Environment, only(knownConfig(environment)), only({ rootDir }), only({}));
    found.conditions = instance.exportConditions();
    if (found.isLive || 'handleTestEvent' in instance) stop();
    life.read.clear();
    await instance.setup();
    // By then the setup files may have set it.
    if ([...life.read].some((name) => !Object.hasOwn(life.globals, name))) stop();
    found.globals = base.takeGlobals(life);
    found.hasTeardown = instance.teardown !== base.doNothing;
    life.read.clear();
    await instance.teardown();
    if (life.read.size > 0) stop();
  } catch {
    found.isLive = true;
  } finally {
    base.endLife();
  }
  return { ...life.base, ...found, needs: life.needs ?? null };
}

/** @param {TryEnvironment} request */
async function tryEnvironment({ environment }) {
  base.findEnvironment(environment);
  const first = await tryOnce(environment);
  if (first.isLive || Object.keys(first.globals.plain).length === 0) return first;
  // The pause lets the clock move, so that a timestamp differs as a counter or a random value does.
  await sleep(2);
  return { ...first, isLive: !isDeepStrictEqual(first, await tryOnce(environment)) };
}

/** @type {OpenEnvironment} */
let file;
/** @type {import('./environment-base.cjs').Life} */
let life;
/** @type {any} Absent for a file whose docblock names a plain environment. */
let instance;
/** @type {ReturnType<typeof createDispatcher>} */
let dispatch;
/** @type {string | undefined} */
let printed;

/** @param {OpenEnvironment} request */
function openEnvironment(request) {
  [file, instance] = [request, undefined];
  // What it prints belongs to the file's logs.
  for (const stream of printed === undefined ? [process.stdout, process.stderr] : []) {
    wrap(stream, ['write'], (_call, text) => Boolean((printed += text)));
  }
  printed = '';
}

async function constructForFile() {
  const { environment, project, testPath, conditions } = file;
  const docblock = run.hasJest ? load('jest-docblock', 'jest-runner') : undefined;
  // The file's content is in the key of its result already.
  // The empty test of `argus doctor` is not on the disk.
  const source = unnoted(() => (fs.existsSync(testPath) ? fs.readFileSync(testPath, 'utf8') : ''));
  const docblockPragmas = docblock?.parse(docblock.extract(source)) ?? {};
  const config = { ...knownConfig(environment), ...(await projectConfig(project)) };
  const [Environment, global] = [await base.loadEnvironment(environment), await globalConfig()];
  life = base.beginLife(environment.globals);
  if ('jest-environment' in docblockPragmas) return;
  instance = base.construct(Environment, config, global, { console, docblockPragmas, testPath });
  dispatch = createDispatcher(instance);
  const own = instance.exportConditions().filter((/** @type {string} */ name) => name !== 'require');
  if (!isDeepStrictEqual(['require', ...own], conditions)) base.refuse('chooses export conditions for each file');
}

/**
 * A step is `construct`, or an event of `jest-circus`. `setup` and `teardown` are both.
 * @param {StepEnvironment} request
 */
async function stepEnvironment({ step, detail }) {
  const reply = /** @type {import('./protocol').EnvironmentReply} */ ({});
  try {
    if (step === 'construct') await constructForFile();
    else if (instance !== undefined) {
      if (step === 'setup') await instance.setup();
      try {
        Object.assign(reply, await dispatch(step, detail));
      } finally {
        if (step === 'teardown') await instance.teardown();
      }
    }
    if (process.exitCode) throw new Error(`It set the exit code to ${process.exitCode}.`);
  } catch (error) {
    reply.error = failureOf('`testEnvironment`', error);
  }
  if (life !== undefined) {
    Object.assign(reply, { globals: base.takeGlobals(life), read: [...life.read], needs: life.needs });
    life.read.clear();
  }
  if (step === 'teardown') base.endLife();
  Object.assign(reply, { printed, hasEvents: instance?.handleTestEvent !== undefined });
  [printed, process.exitCode] = ['', undefined];
  return reply;
}

module.exports = { openEnvironment, stepEnvironment, tryEnvironment };
