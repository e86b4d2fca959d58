// Loads the Babel config of a file with the project's own Babel, as `babel-jest` does.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { hasPathConditions, unwrapPlugin, wrapEntry } = require('./babel-origins.cjs');
const { loadDefault, packageThrough, requireFrom, resolveFirst } = require('./modules.cjs');
const { JEST_SUPPORTS, asBabelJest } = require('./transformers.cjs');

/**
 * @import { Tool } from './protocol'
 * @typedef {{ key: string, file?: string, definedIn?: string, package?: string, version?: string, options: any,
 *   visitor: any, pre?: unknown, post?: unknown, parserOverride?: unknown, generatorOverride?: unknown }} Plugin
 * @typedef {{ options: Record<string, any>, files: string[], isEmpty: boolean,
 *   assumptions?: Record<string, boolean> }} FileConfig
 *   The config of some files, with its presets still closed. Equal configs are one object.
 */

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/** @param {object | false | undefined} value */
function identityOf(value) {
  if (!value) return value;
  if (!identities.has(value)) identities.set(value, ++lastIdentity);
  return identities.get(value);
}

/**
 * The package that a plugin is in, or its path from the project's folder.
 * @param {string} rootDir
 * @param {Plugin} plugin
 */
function nameOf(rootDir, { file, key }) {
  if (file === undefined) return key;
  const inPackage = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file);
  return inPackage?.[1] ?? `./${path.relative(rootDir, file)}`;
}

/**
 * Without what Babel lets a config leave out, and without the file inside a package.
 * @param {string} name
 */
function shortName(name) {
  const plain = name.replace(/^module:/, '').replace(/^<rootDir>/, '.');
  if (plain.startsWith('.')) return path.normalize(plain).replace(/(?:\/index)?\.[cm]?[jt]s$/, '');
  const [packageName = ''] = /^(?:@[^/]+\/)?[^/]*/.exec(plain) ?? [];
  return packageName.replace(/^@babel\/plugin-/, '@babel/').replace(/babel-plugin-|\/babel-plugin$/, '');
}

/**
 * Under `passPerPreset`, loaded options hold their later passes in `presets`.
 * @param {any} options
 * @returns {{ plugins: Plugin[] }[]}
 */
function passesOf(options) {
  return options === null ? [] : [options, ...options.presets];
}

/** @param {any} options */
function pluginsOf(options) {
  return passesOf(options).flatMap((pass) => pass.plugins);
}

class ProjectBabel {
  /** @type {Map<string, FileConfig>} */
  #configs = new Map();

  /**
   * @param {Tool} tool
   * @param {string} coreFolder
   * @param {{ folder: string | undefined, options: Record<string, any> }} babelJest
   */
  constructor({ rootDir, choices }, coreFolder, { folder, options }) {
    this.rootDir = rootDir;
    this.choices = choices;
    this.coreFolder = coreFolder;
    this.jestFolder = folder;
    this.core = requireFrom(coreFolder)(coreFolder);
    const jestPreset = folder && resolveFirst(folder, ['babel-preset-jest']);
    const { excludeJestPreset, ...given } = options;
    this.jestPresets = jestPreset && !excludeJestPreset ? [jestPreset] : [];
    const jestVersion = folder && requireFrom(folder)('./package.json').version;
    /** @type {Record<string, any>} */
    this.options = {
      cwd: process.cwd(),
      root: Number.parseInt(jestVersion) < 29 ? process.cwd() : rootDir,
      ...given,
      caller: { name: 'babel-jest', ...given.caller, ...JEST_SUPPORTS },
      compact: false,
      presets: [...(given.presets ?? []), ...this.jestPresets],
    };
  }

  /**
   * Null for a file that the config tells Babel to ignore.
   * @param {string} filename
   */
  configOf(filename) {
    const load = this.core.loadPartialConfigSync ?? this.core.loadPartialConfig;
    const partial = load({ ...this.options, filename });
    if (partial === null) return null;
    const { plugins, presets, filename: _, ...rest } = partial.options;
    const items = [...plugins, ...presets].map((item) => [item.value, item.options].map(identityOf));
    const key = JSON.stringify([items, rest]);
    if (!this.#configs.has(key)) {
      /** @type {(kind: 'plugin' | 'preset', listed: any[]) => unknown[]} */
      const wrapAll = (kind, listed) => listed.map((item) => wrapEntry(this.core, kind, item, item.dirname));
      const options = { ...rest, plugins: wrapAll('plugin', plugins), presets: wrapAll('preset', presets) };
      const files = [...(partial.files ?? [partial.config, partial.babelrc])].filter(Boolean);
      const isEmpty = plugins.length + presets.length === this.jestPresets.length;
      this.#configs.set(key, { options, files, isEmpty });
    }
    return this.#configs.get(key) ?? null;
  }

  /**
   * Babel's loaded options for a file, with every plugin.
   * @param {FileConfig} config
   * @param {string} filename
   */
  openPresets(config, filename) {
    const load = this.core.loadOptionsSync ?? this.core.loadOptions;
    const options = load({ ...config.options, filename });
    for (const plugin of pluginsOf(options)) unwrapPlugin(plugin);
    return options;
  }

  /**
   * The same, without the plugins that `babelPlugins` turns off.
   * @param {FileConfig} config
   * @param {string} filename
   */
  optionsOf(config, filename) {
    const options = this.openPresets(config, filename);
    /** @param {Plugin} plugin */
    const isOn = (plugin) => this.choiceFor(plugin)?.[1] !== false;
    for (const pass of passesOf(options)) pass.plugins = pass.plugins.filter(isOn);
    return options;
  }

  /**
   * The entry of `babelPlugins` that names a plugin.
   * @param {Plugin} plugin
   */
  choiceFor(plugin) {
    const entries = Object.entries(this.choices);
    if (entries.length === 0) return undefined;
    const names = [shortName(nameOf(this.rootDir, plugin)), plugin.key];
    return entries.find(([written]) => names.includes(shortName(written)));
  }

  /**
   * Whether the files of a config say anything that holds only for some paths. Babel does not
   * tell, so they are read once more.
   * @param {FileConfig} config
   */
  async dependsOnPath({ files, options }) {
    if (hasPathConditions(this.options, options.envName)) return true;
    for (const file of files) {
      const written = await this.#read(file).catch(() => null);
      if (written === null || hasPathConditions(written, options.envName)) return true;
    }
    return false;
  }

  /** @param {string} file */
  async #read(file) {
    if (file.endsWith('.babelignore')) return null;
    if (/\.(?:json|babelrc)$/.test(file)) {
      const value = requireFrom(this.coreFolder)('json5').parse(fs.readFileSync(file, 'utf8'));
      return path.basename(file) === 'package.json' ? value.babel : value;
    }
    let written = await loadDefault(file);
    if (typeof written === 'function') {
      // A preset is given the same API as a config.
      const preset = (/** @type {unknown} */ api) => {
        written = written(api);
        return {};
      };
      const { cwd, caller, envName } = this.options;
      const alone = { cwd, caller, envName, configFile: false, babelrc: false, presets: [preset] };
      (this.core.loadOptionsSync ?? this.core.loadOptions)(alone);
    }
    return written;
  }
}

/** @type {Map<string, ProjectBabel | undefined>} */
const loaded = new Map();

/**
 * Undefined when Babel is not installed.
 * @param {Tool} tool
 */
async function projectBabel(tool) {
  const { rootDir } = tool;
  const key = JSON.stringify(tool);
  if (!loaded.has(key)) {
    const babelJest = await asBabelJest(tool);
    const core =
      packageThrough(babelJest?.folder ?? rootDir, ['@babel/core']) ?? packageThrough(rootDir, ['@babel/core']);
    loaded.set(key, babelJest && core ? new ProjectBabel(tool, core, babelJest) : undefined);
  }
  return loaded.get(key);
}

module.exports = { ProjectBabel, nameOf, pluginsOf, projectBabel, shortName };
