// Evaluates Jest's config and presets, and finds out what the modules that they name do by
// calling them on samples.
'use strict';

const path = require('node:path');
const { loadDefault, loadWith, resolveFirst } = require('./modules.cjs');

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

module.exports = { assetExports, config, preset, snapshotPaths, transform };
