// Evaluates Jest's config and presets, and finds out what the modules that they name do by
// calling them on samples.
'use strict';

const fs = require('node:fs');
/** @type {any} */
const Module = require('node:module');
const path = require('node:path');
const { loadDefault, requireFrom, resolveFirst } = require('./modules.cjs');

/** @typedef {{ rootDir: string, module: string, options: Record<string, any> }} Named */

/** @param {{ file: string }} question */
async function config({ file }) {
  const exported = await loadDefault(file);
  return typeof exported === 'function' ? exported() : exported;
}

/** @param {{ rootDir: string, name: string }} question */
async function preset({ rootDir, name }) {
  const inside = ['.json', '.js', '.cjs', '.mjs', ''].map((end) => `${name}/jest-preset${end}`);
  const file = resolveFirst(rootDir, /^[./]/.test(name) ? [...inside, name] : inside);
  if (file === undefined) throw new Error("it was not found; install the project's packages");
  return config({ file });
}

/**
 * Loads a module with stand-ins for Jest's own packages, which take long to load.
 * @param {string} rootDir
 * @param {string[]} requests
 * @param {Record<string, unknown>} standIns
 */
async function loadWith(rootDir, requests, standIns) {
  const file = resolveFirst(rootDir, requests);
  if (file === undefined) throw new Error("it was not found; install the project's packages");
  const load = Module._load;
  /** @type {(request: string, ...rest: unknown[]) => unknown} */
  Module._load = (request, ...rest) =>
    Object.hasOwn(standIns, request) ? standIns[request] : load(request, ...rest);
  try {
    return await loadDefault(file);
  } finally {
    Module._load = load;
  }
}

/** @param {Named & { file: string, source: string }} question */
async function transform({ rootDir, module, options, file, source }) {
  const exported = await loadWith(rootDir, [module], {
    '@jest/create-cache-key-function': { __esModule: true, default: () => () => '' },
  });
  const transformer = (await exported.createTransformer?.(options)) ?? exported;
  const context = { config: { rootDir, cwd: rootDir }, transformerConfig: options };
  const run = transformer.process ?? transformer.processAsync;
  const output = await run.call(transformer, source, file, context);
  return { code: typeof output === 'string' ? output : output.code };
}

/** A stand-in for a string, which notes whether anything is asked of it. */
function createSpy() {
  const get = () => void (spy.wasUsed = true);
  const spy = { wasUsed: false, value: /** @type {any} */ (new Proxy({}, { get })) };
  return spy;
}

/**
 * What a transformer of assets makes every file export, or null when that depends on the file.
 * @param {Named & { extension: string }} question
 */
async function assetExports(question) {
  /** @param {string} name */
  const sample = async (name) => {
    const file = path.join(question.rootDir, `${name}.${question.extension}`);
    const { code } = await transform({ ...question, file, source: name });
    const script = { exports: /** @type {any} */ ({}) };
    new Function('module', 'exports', code)(script, script.exports);
    return { file, code, value: script.exports };
  };
  try {
    const [first, second] = [await sample('first'), await sample('nested/second')];
    const { isDeepStrictEqual } = require('node:util');
    // Two samples can agree by chance, so the transformer must not even look at what varies.
    const isConstant = first.code === second.code;
    const spy = createSpy();
    const file = isConstant ? spy.value : first.file;
    const blind = await transform({ ...question, file, source: spy.value });
    if (spy.wasUsed || blind.code !== first.code) return null;
    if (isConstant) {
      const isJson = isDeepStrictEqual(JSON.parse(JSON.stringify(first.value)), first.value);
      return isJson ? { value: first.value } : null;
    }
    const folder = folderOf(first.value.testUri, first.file, question.rootDir);
    const predicted = { testUri: path.relative(folder, second.file) };
    return isDeepStrictEqual(second.value, predicted) ? { testUriFrom: folder } : null;
  } catch {
    return null;
  }
}

/**
 * A folder from which `uri` leads to `file`. The way up hides names, so they are taken from where
 * React Native is installed, as far as that reaches.
 * @param {string} uri
 * @param {string} file
 * @param {string} rootDir
 */
function folderOf(uri, file, rootDir) {
  const steps = uri.split('/');
  const up = steps.filter((step) => step === '..').length;
  const ancestor = path.resolve(file, ...steps.slice(up).map(() => '..'));
  const manifest = resolveFirst(rootDir, ['react-native/package.json']) ?? rootDir;
  const known = path.relative(ancestor, path.resolve(manifest, '../jest')).split('/');
  const names = Array.from({ length: up }, (_, index) => known[index] ?? 'node_modules');
  return path.join(ancestor, ...names);
}

/**
 * An environment's export conditions, and what else it changes about the one that it extends.
 * @param {Named} question
 */
async function environment({ rootDir, module, options }) {
  /** @type {Set<string>} */
  const changes = new Set();
  /** @type {(base: string, defaults: string[]) => unknown} */
  const standIn = (base, defaults) => {
    class Base {
      base = base;
      moduleMocker = {};
      customExportConditions = options.customExportConditions ?? defaults;
      get global() {
        changes.add('globals');
        return {};
      }
      exportConditions() {
        return this.customExportConditions;
      }
    }
    return { __esModule: true, default: Base, TestEnvironment: Base };
  };
  const Environment = await loadWith(rootDir, [`jest-environment-${module}`, module], {
    'jest-environment-node': standIn('node', ['node', 'node-addons']),
    'jest-environment-jsdom': standIn('jsdom', ['browser']),
  });
  const projectConfig = { rootDir, testEnvironmentOptions: options };
  const instance = new Environment({ projectConfig, globalConfig: {} }, { docblockPragmas: {} });
  for (const method of ['setup', 'teardown', 'handleTestEvent']) {
    if (method in instance) changes.add(`${method}()`);
  }
  return { base: instance.base, conditions: instance.exportConditions(), changes: [...changes] };
}

/**
 * The modules of a package that have a file for some platform, as paths without extensions.
 * @param {string} folder
 * @returns {string[]}
 */
function platformModules(folder) {
  const modules = fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory()) {
      return /^(.*)\.(?:native|ios|android)\.[jt]sx?$/.exec(entry.name)?.[1] ?? [];
    }
    if (/^(?:node_modules|android|apple|ios|typescript|Common)$/.test(entry.name)) return [];
    return platformModules(path.join(folder, entry.name)).map((inner) => `${entry.name}/${inner}`);
  });
  return [...new Set(modules)].toSorted();
}

/**
 * How a resolver departs from Jest's own, for the packages that the project depends on.
 * @param {Named} question
 */
async function resolver({ rootDir, module }) {
  const { cache } = requireFrom(rootDir);
  const loadedBefore = new Set(Object.keys(cache));
  const exported = await loadWith(rootDir, [module], {});
  const scripts = Object.keys(cache).filter((file) => !loadedBefore.has(file));
  const source = scripts.map((file) => fs.readFileSync(file, 'utf8')).join('');
  const manifest = path.join(rootDir, 'package.json');
  const { dependencies, devDependencies } = fs.existsSync(manifest)
    ? await loadDefault(manifest)
    : {};
  const names = Object.keys({ 'react-native': '', ...dependencies, ...devDependencies });
  let hasOwnRules = false;

  /**
   * @param {string} name
   * @param {string} request
   * @param {string} basedir
   */
  function probe(name, request, basedir) {
    const kept = { exports: true, platforms: true };
    /** @type {(asked: string, options: any) => string} */
    const defaultResolver = (asked, options) => {
      const filtered = options.packageFilter?.(
        { name, main: 'a', module: 'b', exports: {} },
        basedir,
      );
      kept.exports = filtered === undefined || filtered.exports !== undefined;
      kept.platforms = options.extensions.includes('.native.js');
      hasOwnRules ||= (filtered?.main ?? 'a') !== 'a' || options.conditions.length !== 1;
      return `/resolved/${asked}`;
    };
    const extensions = ['.ios.js', '.native.js', '.js'];
    const options = { basedir, rootDir, extensions, conditions: ['require'], defaultResolver };
    try {
      const found = (exported.sync ?? exported)(request, options);
      hasOwnRules ||= found !== `/resolved/${request}`;
    } catch {
      hasOwnRules = true;
    }
    return kept;
  }

  const ignoresExportsOf = names.filter((name) => !probe(name, name, rootDir).exports);
  // Listing a package takes a while, so only those that the resolver mentions are listed.
  const mentioned = new Set(source.match(/(?:@[\w.-]+\/)?[\w.-]+/g));
  const plainModules = names
    .filter((name) => mentioned.has(name) && !/^react(?:-native)?$/.test(name))
    .flatMap((name) => {
      const found = resolveFirst(rootDir, [`${name}/package.json`]);
      if (found === undefined) return [];
      const folder = path.dirname(found);
      const isPlain = (/** @type {string} */ inner) => {
        const [, top = '', rest] = /^(?:([^/]+)\/)?(.*)$/.exec(inner) ?? [];
        return !probe(name, `./${rest}`, path.join(folder, top)).platforms;
      };
      return platformModules(folder)
        .filter(isPlain)
        .map((inner) => `${name}/${inner}`);
    });
  return { ignoresExportsOf, plainModules, hasOwnRules };
}

/**
 * Where a snapshot resolver keeps each test's snapshots.
 * @param {Named & { tests: string[] }} question
 */
async function snapshotPaths({ rootDir, module, tests }) {
  const exported = await loadWith(rootDir, [module], {});
  if (typeof exported?.resolveSnapshotPath !== 'function') {
    throw new Error('it must export a `resolveSnapshotPath` function');
  }
  /** @type {Map<string, string>} */
  const owners = new Map();
  return tests.map((test) => {
    const name = path.relative(rootDir, test);
    const answer = exported.resolveSnapshotPath(test, '.snap');
    const file = typeof answer === 'string' ? path.resolve(rootDir, answer) : test;
    if (file === test) throw new Error(`it must give a path for the snapshots of ${name}`);
    // An update of either test would remove the other's entries as obsolete.
    const owner = owners.get(file);
    if (owner !== undefined) throw new Error(`it gives ${owner} and ${name} the same file`);
    owners.set(file, name);
    return file;
  });
}

module.exports = { assetExports, config, environment, preset, resolver, snapshotPaths, transform };
