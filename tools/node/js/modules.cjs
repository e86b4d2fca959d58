// Loads the project's own modules: CommonJS, ES modules and TypeScript.
'use strict';

const fs = require('node:fs');
/** @type {any} */
const Module = require('node:module');
const { createRequire } = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { trackImports } = require('./track-modules.cjs');

/** @param {string} folder */
function requireFrom(folder) {
  return createRequire(path.join(folder, 'argus.js'));
}

/**
 * The first of `requests` that resolves from `folder`.
 * @param {string} folder
 * @param {string[]} requests
 */
function resolveFirst(folder, requests) {
  for (const request of requests) {
    try {
      return requireFrom(folder).resolve(request);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** @type {(folder: string, requests: string[]) => string} The same, for what the config names. */
function findFirst(folder, requests) {
  const file = resolveFirst(folder, requests);
  if (file === undefined) throw new Error("it was not found; install the project's packages");
  return file;
}

/**
 * The real folder of the last of `names`, each of which is a dependency of the one before.
 * @param {string} folder
 * @param {string[]} names
 * @returns {string | undefined}
 */
function packageThrough(folder, [name, ...rest]) {
  if (name === undefined) return folder;
  // `exports` may hide a package's manifest from `require.resolve`.
  const places = requireFrom(folder).resolve.paths(name) ?? [];
  const manifests = places.map((place) => path.join(place, name, 'package.json'));
  const found = manifests.find((manifest) => fs.existsSync(manifest));
  return found && packageThrough(fs.realpathSync(path.dirname(found)), rest);
}

/** @param {string} file */
function importFile(file) {
  trackImports();
  return import(pathToFileURL(file).href);
}

/** @param {string} file */
function requireTypeScript(file) {
  const require = createRequire(file);
  if (resolveFirst(path.dirname(file), ['typescript']) === undefined) {
    throw new Error('a config in TypeScript needs the package `typescript`, or Node 22.18 or later');
  }
  const compiler = createRequire(file)('typescript');
  const compilerOptions = { module: 'commonjs', target: 'es2022', esModuleInterop: true };
  for (const extension of ['.ts', '.cts', '.mts']) {
    require.extensions[extension] = (/** @type {any} */ script, name) => {
      const source = fs.readFileSync(name, 'utf8');
      script._compile(compiler.transpileModule(source, { compilerOptions }).outputText, name);
    };
  }
  return require(file);
}

/** @param {string} file */
async function loadExports(file) {
  if (/\.[cm]?ts$/.test(file)) {
    if (!process.features.typescript) return requireTypeScript(file);
    // Node only strips types: enums, `__dirname` and imports without extensions need the compiler.
    return importFile(file).catch((error) => {
      if (resolveFirst(path.dirname(file), ['typescript']) === undefined) throw error;
      return requireTypeScript(file);
    });
  }
  const source = fs.readFileSync(file, 'utf8');
  // `require` would load an ES module without telling what that imports.
  if (file.endsWith('.mjs') || /^export\s/m.test(source)) return importFile(file);
  try {
    return createRequire(file)(file);
  } catch (/** @type {any} */ error) {
    if (!/^ERR_REQUIRE_(?:ESM|ASYNC_MODULE)$/.test(error?.code)) throw error;
    return importFile(file);
  }
}

/**
 * What the module exports by default.
 * @param {string} file
 * @returns {Promise<any>}
 */
async function loadDefault(file) {
  const exported = await loadExports(file);
  const isModule = exported?.__esModule || exported?.[Symbol.toStringTag] === 'Module';
  return isModule ? (exported.default ?? exported) : exported;
}

/**
 * Loads a module that the config names. Stand-ins spare it Jest's own packages, which take long to load.
 * @param {import('./protocol').Module} module
 * @param {Record<string, unknown>} standIns
 */
async function loadNamed({ rootDir, specifier }, standIns = {}, loadFile = loadDefault) {
  const file = findFirst(rootDir, [specifier]);
  const load = Module._load;
  /** @type {(request: string, ...rest: unknown[]) => unknown} */
  Module._load = (request, ...rest) => (Object.hasOwn(standIns, request) ? standIns[request] : load(request, ...rest));
  try {
    return await loadFile(file);
  } finally {
    Module._load = load;
  }
}

module.exports = { findFirst, importFile, loadDefault, loadNamed, packageThrough, requireFrom, resolveFirst };
