// Completes a config with the project's own `jest-config`: it applies the preset, expands
// `projects`, finds the modules that the options name, and refuses what Jest refuses.
'use strict';

const path = require('node:path');
const util = require('node:util');
const { wrap } = require('./inputs.cjs');
const { findFirst, loadDefault, packageThrough, requireFrom } = require('./modules.cjs');
const { noteLookup, trackImports } = require('./track-modules.cjs');

/** Jest works these out for the machine or for the run, or fails when their modules are missing. */
const KEPT_AS_WRITTEN = new Set([
  'id',
  'maxWorkers',
  'name',
  'reporters',
  'seed',
  'testResultsProcessor',
  'watchPlugins',
]);
const MODULE_LISTS = ['setupFiles', 'setupFilesAfterEnv', 'snapshotSerializers'];

/** @param {string} rootDir */
function findJestConfig(rootDir) {
  return (
    packageThrough(rootDir, ['jest', '@jest/core', 'jest-config']) ??
    packageThrough(rootDir, ['jest-cli', 'jest-config'])
  );
}

/** The name of the package that each file was asked for by. */
const packageRequests = new Map();
const trackedResolvers = new Set();

/**
 * Jest 30 resolves in native code, whose reads cannot be seen, so its lookups are noted here.
 * @param {string} folder Of `jest-config`.
 */
function loadJestConfig(folder) {
  const exported = requireFrom(folder)('jest-resolve');
  // Before Jest 27 the class is the whole module.
  const Resolver = exported.default ?? exported;
  if (!trackedResolvers.has(Resolver)) {
    trackedResolvers.add(Resolver);
    wrap(Resolver, ['findNodeModule'], (call, request, { basedir }) => {
      const found = call();
      // Jest only finds a setup file. The content of what it loads is noted when it is loaded.
      noteLookup(request, basedir, found, 'presence');
      if (found && !/^[./]/.test(request)) packageRequests.set(found, request);
      return found;
    });
  }
  return requireFrom(folder)(folder);
}

/**
 * Jest spells out the project's folder in globs and patterns, where it may mean something else.
 * @param {string} text
 * @param {string} rootDir
 */
function withRootDir(text, rootDir) {
  const asGlob = rootDir.replaceAll(/([!()*?[\\\]{}])/g, '\\$1');
  return text.replaceAll(`${asGlob}/`, '<rootDir>/').replaceAll(`${rootDir}/`, '<rootDir>/');
}

/**
 * An option of Jest's finished config, in the shape that a config file gives it.
 * @param {string} option
 * @param {any} value
 * @param {string} rootDir
 */
function asWritten(option, value, rootDir) {
  if (option === 'moduleNameMapper') return Object.fromEntries(value);
  if (option === 'transform') {
    return Object.fromEntries(value.map((/** @type {any[]} */ [files, ...use]) => [files, use]));
  }
  if (option === 'testEnvironment') {
    return /\/node_modules\/jest-environment-(node|jsdom)\//.exec(value)?.[1] ?? value;
  }
  // A package's name still leads to it where packages are laid out otherwise, as under Bazel.
  if (MODULE_LISTS.includes(option)) {
    return value.map((/** @type {string} */ file) => packageRequests.get(file) ?? file);
  }
  if (/(?:Patterns|Match)$/.test(option) && Array.isArray(value)) {
    return value.map((text) => withRootDir(text, rootDir));
  }
  return value;
}

/**
 * Jest's messages are set out for a terminal of their own.
 * @param {Error} error
 */
function refuse(error) {
  const [reason = ''] = util
    .stripVTControlCharacters(error.message)
    .split(/Configuration Documentation|Example:|<rootDir> is:/);
  throw new Error(
    reason
      .replace(/^● [^\n]*/, '')
      .replaceAll(/\s+/g, ' ')
      .trim(),
  );
}

/** @param {import('./protocol').CompleteConfig} request */
async function completeConfig({ rootDir, options }) {
  const folder = findJestConfig(rootDir);
  if (folder === undefined) return null;
  const { normalize } = loadJestConfig(folder);
  const given = Object.entries(options).filter(([, value]) => value !== null);
  const forJest = Object.fromEntries(given.filter(([option]) => !KEPT_AS_WRITTEN.has(option)));
  // Before Jest 27 it gives no promise.
  const normalizeGiven = async () => normalize({ ...forJest, rootDir }, {});
  const complete = (await normalizeGiven().catch(refuse)).options;
  const defaults = (await normalize({ rootDir }, {})).options;

  // What Jest does not know is passed on, to be honoured or warned of.
  const isUnknown = (/** @type {string} */ option) => option !== 'preset' && complete[option] === undefined;
  const kept = given.filter(([option]) => KEPT_AS_WRITTEN.has(option) || isUnknown(option));
  const changed = Object.entries(complete)
    .filter(([option]) => !KEPT_AS_WRITTEN.has(option) && option !== 'preset')
    .filter(([option, value]) => !util.isDeepStrictEqual(value, defaults[option]))
    .map(([option, value]) => [option, value && asWritten(option, value, rootDir)]);
  return Object.fromEntries([...changed, ...kept]);
}

/**
 * A config in TypeScript may need the loader that Jest would give it, such as `ts-node`.
 * @param {string} file
 * @param {unknown} failure Of Argus's own attempt.
 */
async function readWithJestsLoader(file, failure) {
  const folder = /\.[cm]?ts$/.test(file) ? findJestConfig(path.dirname(file)) : undefined;
  if (folder === undefined) throw failure;
  trackImports();
  try {
    return (await loadJestConfig(folder).readInitialOptions(file)).config;
  } catch {
    throw failure;
  }
}

/** @param {import('./protocol').ReadConfig} request */
async function readConfig({ file }) {
  const exported = await loadDefault(file).catch((error) => readWithJestsLoader(file, error));
  return typeof exported === 'function' ? exported() : exported;
}

/** @param {import('./protocol').ReadPreset} request */
async function readPreset({ rootDir, name }) {
  const inside = ['.json', '.js', '.cjs', '.mjs', ''].map((end) => `${name}/jest-preset${end}`);
  return readConfig({ file: findFirst(rootDir, /^[./]/.test(name) ? [...inside, name] : inside) });
}

/**
 * The project's config, as a transformer is given it.
 * @param {string} rootDir
 * @param {any} options
 */
async function configForTransformers(rootDir, options) {
  const folder = findJestConfig(rootDir);
  const given = { ...options, rootDir };
  if (folder === undefined) return { ...given, cwd: process.cwd() };
  const { options: defaults } = await loadJestConfig(folder).normalize({ rootDir }, {});
  return { ...defaults, ...given, cache: false };
}

/**
 * What Jest loads an environment with, if Jest is installed.
 * @type {(rootDir: string, options: object) => Promise<{ transformer: any, cacheDirectory: string } | undefined>}
 */
async function createJestTransformer(rootDir, options) {
  const folder = findJestConfig(rootDir);
  const runner = folder && packageThrough(folder, ['jest-runner']);
  if (!folder || !runner) return undefined;
  const { options: config } = await loadJestConfig(folder).normalize({ ...options, rootDir }, {});
  trackImports();
  const transformer = await requireFrom(runner)('@jest/transform').createScriptTransformer?.(config);
  return transformer && { transformer, cacheDirectory: config.cacheDirectory };
}

module.exports = {
  completeConfig,
  configForTransformers,
  createJestTransformer,
  findJestConfig,
  readConfig,
  readPreset,
};
