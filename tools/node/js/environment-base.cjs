// Loads a `testEnvironment` on a stand-in for the one of Jest's that it extends. The realm of the
// tests is on Hermes, so the stand-in's `global` holds only what the environment itself puts there.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const Module = require('node:module');
const net = require('node:net');
const path = require('node:path');
const { isDeepStrictEqual } = require('node:util');
const { ignoreFolder, isInPackage, note, wrap } = require('./inputs.cjs');
const { createJestTransformer } = require('./jest-config.cjs');
const { findFirst, loadDefault, loadNamed, resolveFirst } = require('./modules.cjs');
const { RUNNERS } = require('./track-process.cjs');

/** @import { EnvironmentModule, EnvironmentGlobals } from './protocol' */

/**
 * An environment's life around one test file.
 * @typedef {object} Life
 * @property {Record<string, unknown>} globals
 * @property {Map<string, unknown>} told What Hermes has of each global: its JSON, or else the value.
 * @property {Set<string>} read The globals that it has read since Hermes was last told.
 * @property {() => void} onEffect Called before it does something that outlasts the file.
 * @property {string} [needs] The first thing that it did and only Jest can serve.
 * @property {{ hasDom: boolean, conditions: string[] }} [base]
 */

const WRITERS = ['appendFile', 'copyFile', 'mkdir', 'mkdtemp', 'rename', 'rm', 'rmdir', 'unlink', 'writeFile'];
/** @type {[owner: any, methods: string[]][]} */
const EFFECTS = [
  [net.Server.prototype, ['listen']],
  [net.Socket.prototype, ['connect']],
  [childProcess, RUNNERS],
  [fs, [...WRITERS, ...WRITERS.map((name) => `${name}Sync`), 'createWriteStream', 'writeSync']],
  [fs.promises, WRITERS],
];
/** The members through which an environment reaches into the running test. */
const INTERNALS = ['context', 'dom', 'fakeTimers', 'fakeTimersModern'];
/** The methods of Jest's mocker that a test reaches through `jest`. */
const MOCKING = ['fn', 'spyOn', 'replaceProperty', 'clearAllMocks', 'resetAllMocks', 'restoreAllMocks'];

/** @type {Life | undefined} A stand-in outlives it, as Node caches the stand-in's subclasses. */
let life;

// A module takes its references as it loads, so these stay. Outside a life they are idle.
let areEffectsWatched = false;
function watchEffects() {
  for (const [owner, methods] of areEffectsWatched ? [] : EFFECTS) {
    wrap(owner, methods, (call) => {
      life?.onEffect();
      return call();
    });
  }
  areEffectsWatched = true;
}

/** @type {(configured: Record<string, unknown>, onEffect?: () => void) => Life} */
function beginLife(configured, onEffect = () => note('untracked', 'has an effect')) {
  const told = new Map(Object.entries(configured).map(([name, value]) => [name, JSON.stringify(value)]));
  return (life = { globals: structuredClone(configured), told, read: new Set(), onEffect });
}

function endLife() {
  life = undefined;
}

/**
 * Notes the need first, since the environment may catch the error.
 * @param {string} what
 * @returns {never}
 */
function refuse(what) {
  if (life) life.needs ??= what;
  throw new Error(`The environment ${what}, which needs Jest.`);
}

/** @type {(of: Life, hasDom: boolean) => object} */
function globalOf({ globals, read }, hasDom) {
  /** @param {string | symbol} name */
  const check = (name) => {
    const mayBeBuiltIn = !Object.hasOwn(globals, name) && (hasDom || name in globalThis);
    if (mayBeBuiltIn || typeof name === 'symbol') refuse(`reads the global \`${String(name)}\``);
    read.add(name);
    return name;
  };
  return new Proxy(globals, {
    get: (_, name) => globals[check(name)],
    has: (_, name) => check(name) in globals,
    ownKeys: () => refuse('lists the globals'),
    defineProperty: (_, name, descriptor) =>
      typeof name === 'string'
        ? Reflect.defineProperty(globals, name, descriptor)
        : refuse('sets a global by a symbol'),
    deleteProperty: (_, name) =>
      Object.hasOwn(globals, name) ? Reflect.set(globals, name, undefined) : refuse(`removes \`${String(name)}\``),
  });
}

/** An environment may mend Jest's own machinery, as Expo's does, since no test sees that. */
const MODULE_MOCKER = new Proxy(
  {},
  {
    get: () => refuse("uses Jest's `moduleMocker`"),
    set: (_target, name) => !MOCKING.includes(String(name)) || refuse(`replaces \`jest.${String(name)}\``),
  },
);

async function doNothing() {}

/** @type {(hasDom: boolean, conditions: string[]) => unknown} */
function standIn(hasDom, conditions) {
  class Base {
    static default = Base;
    static TestEnvironment = Base;
    customExportConditions = conditions;
    moduleMocker = MODULE_MOCKER;
    #configured;

    /** @param {any} config Jest 27 passes the project's config itself. */
    constructor(config) {
      const own = /** @type {Life} */ (life);
      this.#configured = (config?.projectConfig ?? config)?.testEnvironmentOptions?.customExportConditions;
      own.base = { hasDom, conditions: this.exportConditions() };
      this.global = globalOf(own, hasDom);
      for (const name of INTERNALS) {
        Object.defineProperty(this, name, { get: () => refuse(`uses Jest's \`${name}\``) });
      }
    }
    exportConditions() {
      return this.#configured ?? this.customExportConditions;
    }
  }
  Object.assign(Base.prototype, { setup: doNothing, teardown: doNothing });
  return Base;
}

const STAND_INS = {
  'jest-environment-node': standIn(false, ['node', 'node-addons']),
  'jest-environment-jsdom': standIn(true, ['browser']),
};

/** @param {EnvironmentModule} environment */
function findEnvironment({ module: { rootDir, specifier } }) {
  return findFirst(rootDir, [`jest-environment-${specifier}`, specifier]);
}

/**
 * As under Jest, the project's transformers compile it. A package's is spared Babel if Node can load it.
 * @param {EnvironmentModule} environment
 * @returns {Promise<any>}
 */
async function loadEnvironment(environment) {
  const [{ rootDir }, file] = [environment.module, findEnvironment(environment)];
  // An `import` takes a package from Node's cache, by its file.
  for (const [name, exports] of Object.entries(STAND_INS)) {
    const found = resolveFirst(path.dirname(file), [name]);
    if (found) require.cache[found] = Object.assign(new Module(found), { exports, filename: found, loaded: true });
  }
  const throughJest = async () => {
    const jest = await createJestTransformer(rootDir, environment.transforms);
    if (jest === undefined) return loadDefault(file);
    ignoreFolder(jest.cacheDirectory);
    return jest.transformer.requireAndTranspileModule(file);
  };
  const load = isInPackage(file) ? () => loadDefault(file).catch(throughJest) : throughJest;
  watchEffects();
  return loadNamed({ rootDir, specifier: file }, STAND_INS, load);
}

/** @type {(Environment: any, projectConfig: object, globalConfig: object, context: object) => any} */
function construct(Environment, projectConfig, globalConfig, context) {
  const instance = new Environment({ ...projectConfig, projectConfig, globalConfig }, context);
  return life?.base === undefined ? refuse("does not extend one of Jest's own") : instance;
}

/** @param {unknown} value */
function asPlainJson(value) {
  try {
    const json = JSON.stringify(value);
    return isDeepStrictEqual(JSON.parse(json), value) ? json : undefined;
  } catch {
    return undefined;
  }
}

/**
 * What Hermes has yet to be told. One of Node's own globals is left out: tooling has it, and a device does not.
 * @type {(of: Life) => EnvironmentGlobals}
 */
function takeGlobals({ globals, told }) {
  /** @type {EnvironmentGlobals} */
  const changes = { plain: {}, opaque: [] };
  for (const [name, { value, get }] of Object.entries(Object.getOwnPropertyDescriptors(globals))) {
    const json = asPlainJson(value);
    const state = json ?? get ?? value;
    const isNodes = value !== undefined && value === Reflect.get(globalThis, name);
    if (isNodes || (told.has(name) && Object.is(told.get(name), state))) continue;
    told.set(name, state);
    if (json === undefined) changes.opaque.push(name);
    else changes.plain[name] = JSON.parse(json);
  }
  return changes;
}

module.exports = { beginLife, construct, doNothing, endLife, findEnvironment, loadEnvironment, refuse, takeGlobals };
