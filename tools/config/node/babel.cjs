// Lists the presets and plugins that a Babel config turns on, and runs some of those plugins.
// Listing does not load Babel, which would take longer than most runs.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { loadDefault, requireFrom, resolveFirst } = require('./modules.cjs');

/**
 * @typedef {{ rootDir: string, options: Record<string, any>, knownPresets: string }} Project
 * @typedef {{ kind: 'preset' | 'plugin', name: string, options: any, file?: string | undefined,
 *   value?: unknown, folder: string, scopes: Record<string, any>[] }} Item
 */

const EXTENSIONS = ['.js', '.cjs', '.mjs', '.json', '.cts', '.ts', '.mts'];
const ROOT_CONFIGS = EXTENSIONS.map((extension) => `babel.config${extension}`);
const RELATIVE_CONFIGS = ['', ...EXTENSIONS].map((extension) => `.babelrc${extension}`);

/**
 * @param {string} folder
 * @param {string[]} names
 */
function findIn(folder, names) {
  return names.map((name) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

/** @param {Project} project */
function configFiles({ rootDir, options }) {
  let folder = path.resolve(rootDir, options.root ?? '.');
  while (
    options.rootMode?.startsWith('upward') &&
    folder !== '/' &&
    !findIn(folder, ROOT_CONFIGS)
  ) {
    folder = path.dirname(folder);
  }
  const { configFile = true, babelrc = true } = options;
  const root = typeof configFile === 'string' ? path.resolve(rootDir, configFile) : undefined;
  const relative = findIn(rootDir, RELATIVE_CONFIGS) ?? findIn(rootDir, ['package.json']);
  return [root ?? (configFile && findIn(folder, ROOT_CONFIGS)), babelrc && relative].filter(
    Boolean,
  );
}

/** @param {Project} project */
function configApi({ rootDir, options }) {
  const env = options.envName ?? process.env.BABEL_ENV ?? process.env.NODE_ENV;
  /** @param {() => unknown} compute */
  const using = (compute) => compute();
  return {
    get version() {
      return requireFrom(rootDir)('@babel/core/package.json').version;
    },
    cache: Object.assign(() => {}, { forever() {}, never() {}, using, invalidate: using }),
    /** @param {any} test */
    env(test) {
      if (test === undefined) return env;
      return typeof test === 'function' ? test(env) : [test].flat().includes(env);
    },
    /** @param {(caller: unknown) => unknown} read */
    caller: (read) => read({ name: 'babel-jest', supportsStaticESM: false, ...options.caller }),
    targets: () => ({}),
    async: () => false,
    assertVersion() {},
    addExternalDependency() {},
  };
}

/**
 * @param {string} file
 * @param {unknown} api
 */
async function readConfig(file, api) {
  if (/(?:\.json|\.babelrc)$/.test(file)) {
    // Babel reads these as JSON5, which JavaScript contains.
    const value = vm.runInThisContext(`(${fs.readFileSync(file, 'utf8')}\n)`, { filename: file });
    return path.basename(file) === 'package.json' ? (value.babel ?? {}) : value;
  }
  const exported = await loadDefault(file);
  return typeof exported === 'function' ? exported(api) : exported;
}

/**
 * Babel lets `env` stand for `babel-preset-env`, and `@babel/env` for `@babel/preset-env`.
 * @param {Item['kind']} kind
 * @param {string} name
 */
function fullName(kind, name) {
  if (/^(?:module:|[./])/.test(name)) return name.replace(/^module:/, '');
  const [, scope = '', rest = ''] = /^(@[^/]+)?\/?(.*)$/.exec(name) ?? [];
  const prefix = scope === '@babel' ? kind : `babel-${kind}`;
  if (rest.includes('/') || rest.includes(prefix)) return name;
  return [scope, rest ? `${prefix}-${rest}` : prefix].filter(Boolean).join('/');
}

/**
 * @param {Item['kind']} kind
 * @param {any} entry
 * @param {string} folder
 * @param {Item['scopes']} scopes
 * @returns {Item}
 */
function toItem(kind, entry, folder, scopes) {
  const [target, options] = Array.isArray(entry) ? entry : [entry];
  const common = { kind, options: options ?? {}, folder, scopes };
  /** @param {string} file */
  const nameOf = (file) => file.split('/node_modules/').at(-1) ?? file;
  if (typeof target === 'string') {
    const name = fullName(kind, target);
    return { ...common, name: nameOf(name), file: resolveFirst(folder, [name]) };
  }
  const file = Object.values(requireFrom(folder).cache).find(
    (script) => script?.exports === target || script?.exports?.default === target,
  )?.filename;
  const value = target.default ?? target;
  return { ...common, value, file, name: file ? nameOf(file) : value.name || 'an inline plugin' };
}

/**
 * Plugins come in the order in which Babel runs them.
 * @param {Project} project
 */
async function listItems(project) {
  const api = configApi(project);
  const known = new RegExp(project.knownPresets);

  /** @type {(config: any, folder: string, outer: Item['scopes']) => Promise<Item[]>} */
  async function flatten(config, folder, outer) {
    const { test, include, exclude } = config;
    const scopes = test || include || exclude ? [...outer, { test, include, exclude }] : outer;
    const base = config.extends ? await ofFile(requireFrom(folder).resolve(config.extends)) : [];
    /** @type {(kind: Item['kind']) => Item[]} */
    const own = (kind) =>
      (config[`${kind}s`] ?? [])
        .filter(Boolean)
        .map((/** @type {unknown} */ entry) => toItem(kind, entry, folder, scopes));
    const items = [...base, ...own('plugin'), ...own('preset')];
    for (const part of [config.env?.[api.env(undefined)], ...(config.overrides ?? [])]) {
      if (part) items.push(...(await flatten(part, folder, scopes)));
    }
    return items;
  }

  /** @param {string} file */
  async function ofFile(file) {
    return flatten(await readConfig(file, api), path.dirname(file), []);
  }

  /** @type {(listed: Item[]) => Promise<Item[]>} */
  async function expand(listed) {
    // A later entry replaces an earlier one for the same module, and `false` turns it off.
    /** @param {Item} item */
    const identity = (item) =>
      item.scopes.length > 0 ? item : (item.file ?? item.value ?? item.name);
    const merged = [...new Map(listed.map((item) => [identity(item), item])).values()];
    const enabled = merged.filter((item) => item.options !== false);
    const items = enabled.filter((item) => item.kind === 'plugin');
    for (const item of enabled.filter(({ kind }) => kind === 'preset').toReversed()) {
      if (known.test(item.name) || (item.file ?? item.value) === undefined) {
        items.push(item);
        continue;
      }
      const preset = item.value ?? (await loadDefault(item.file ?? ''));
      const config = typeof preset === 'function' ? preset(api, item.options, item.folder) : preset;
      const folder = item.file ? path.dirname(item.file) : item.folder;
      items.push(...(await expand(await flatten(config, folder, item.scopes))));
    }
    return items;
  }

  const listed = [];
  for (const file of configFiles(project)) listed.push(...(await ofFile(file)));
  return expand([...listed, ...(await flatten(project.options, project.rootDir, []))]);
}

/** @param {Project} project */
async function babelItems(project) {
  return (await listItems(project)).map(({ name, options, file, value }) => ({
    isInstalled: (file ?? value) !== undefined,
    name,
    options,
  }));
}

/**
 * The syntax that the presets would have turned on.
 * @param {string} file
 * @param {boolean} hasOwnDecorators
 */
function parserPlugins(file, hasOwnDecorators) {
  return [
    /\.[cm]?tsx?$/.test(file) ? 'typescript' : 'flow',
    'exportDefaultFrom',
    ...(hasOwnDecorators ? [] : ['decorators-legacy']),
    ...(/\.[cm]?ts$/.test(file) ? [] : ['jsx']),
  ];
}

/**
 * Babel's parser has fallen behind Flow. React Native brings one that has not.
 * @param {string} rootDir
 */
function flowParser(rootDir) {
  const manifest = resolveFirst(rootDir, ['react-native/package.json']);
  return manifest && resolveFirst(path.dirname(manifest), ['babel-plugin-syntax-hermes-parser']);
}

/** @type {Promise<Item[]> | undefined} */
let projectItems;

/**
 * Runs the chosen plugins alone, so the output keeps its types, JSX and imports.
 * @param {Project & { plugins: (number | string)[], file: string, source: string }} question
 */
async function runBabel({ plugins, file, source, ...project }) {
  const items = await (projectItems ??= listItems(project));
  const { rootDir } = project;
  const chosen = plugins.map((choice) =>
    typeof choice === 'string'
      ? toItem('plugin', choice, rootDir, [])
      : /** @type {Item} */ (items[choice]),
  );
  /** @type {object[]} */
  const overrides = chosen.map((item, index) => {
    const scope = item.scopes.flatMap(Object.entries).filter(([, test]) => test);
    const plugin = [item.value ?? item.file, item.options, `${plugins[index]}`];
    return Object.fromEntries([...scope, ['plugins', [plugin]]]);
  });
  const parser = source.includes('@flow') && flowParser(rootDir);
  if (parser) overrides.push({ plugins: [parser] });
  const hasOwnDecorators = chosen.some(({ name }) => name.includes('proposal-decorators'));
  const output = requireFrom(rootDir)('@babel/core').transformSync(source, {
    cwd: rootDir,
    filename: file,
    configFile: false,
    babelrc: false,
    browserslistConfigFile: false,
    caller: { name: 'babel-jest', ...project.options.caller },
    sourceType: 'unambiguous',
    parserOpts: {
      allowReturnOutsideFunction: true,
      plugins: parserPlugins(file, hasOwnDecorators),
    },
    overrides,
    compact: false,
    highlightCode: false,
    inputSourceMap: false,
    sourceMaps: true,
  });
  return { code: output.code, map: JSON.stringify({ ...output.map, sourcesContent: undefined }) };
}

module.exports = { babelItems, runBabel };
