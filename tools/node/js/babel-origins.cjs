// Tells which module each of Babel's loaded plugins came from. Babel keeps only a plugin's own
// name, and many have none, so presets and plugins are handed to it in wrappers that keep track.
'use strict';

const { requireFrom, resolveFirst } = require('./modules.cjs');

/**
 * @typedef {'plugin' | 'preset'} Kind
 * @typedef {{ factory: unknown, name: string | undefined, file: string | undefined }} Origin
 */

const TAG = 'argus-origin:';
/** These presets choose plugins by a file's extension and by whether it is in a package. */
const PREDICTABLE_PRESETS =
  /\/node_modules\/(?:@babel\/preset-[^/]+|@react-native\/babel-preset|metro-react-native-babel-preset|babel-preset-expo)\//;

/** @type {Origin[]} */
const origins = [];
/** Babel knows a repeated plugin by its identity, so each has one wrapper. */
const wrappers = new WeakMap();
/** @type {Set<unknown>} */
const conditionalPresets = new Set();
/** The preset that each preset stands in. */
const parents = new Map();

/** @type {Map<unknown, string>} */
const exporters = new Map();
const indexedFiles = new Set();

/**
 * The loaded module that exports `value`. One that hands it on is loaded before the one that
 * defines it, so the last counts.
 * @param {unknown} value
 */
function exporterOf(value) {
  if (value === undefined || exporters.has(value)) return exporters.get(value);
  for (const [file, script] of Object.entries(require.cache)) {
    if (indexedFiles.has(file) || !script?.loaded) continue;
    indexedFiles.add(file);
    // Reading a getter might load more.
    const members = Object.values(Object.getOwnPropertyDescriptors(script.exports ?? {}));
    for (const exported of [script.exports, ...members.map((member) => member.value)]) {
      const isHandedOn = script.children.some((child) => child.filename === exporters.get(exported));
      if (exported !== undefined && !isHandedOn) exporters.set(exported, file);
    }
  }
  return exporters.get(value);
}

/**
 * Whether some part of a config or a preset holds only for some paths.
 * @param {any} config
 * @param {string} envName
 * @returns {boolean}
 */
function hasPathConditions(config, envName) {
  const keys = ['test', 'include', 'exclude', 'ignore', 'only'];
  // `jest-expo` spells out the default, which is the root.
  if (config?.babelrcRoots && config.babelrcRoots !== config.root) return true;
  const parts = [config?.env?.[envName], ...(config?.overrides ?? [])].filter(Boolean);
  return keys.some((key) => config?.[key]) || parts.some((part) => hasPathConditions(part, envName));
}

/**
 * @param {any} babel
 * @param {any} config What a preset gives, or one of its parts.
 * @param {string} dirname
 * @param {unknown} preset
 * @returns {any}
 */
function wrapConfig(babel, config, dirname, preset) {
  const wrapped = { ...config };
  for (const kind of /** @type {Kind[]} */ (['plugin', 'preset'])) {
    const entries = config[`${kind}s`];
    if (Array.isArray(entries)) {
      wrapped[`${kind}s`] = entries.map((entry) => wrapEntry(babel, kind, entry, dirname, preset));
    }
  }
  /** @param {any} part */
  const wrapPart = (part) => part && wrapConfig(babel, part, dirname, preset);
  if (config.overrides) wrapped.overrides = config.overrides.map(wrapPart);
  if (config.env) {
    const parts = Object.entries(config.env).map(([name, part]) => [name, wrapPart(part)]);
    wrapped.env = Object.fromEntries(parts);
  }
  return wrapped;
}

/**
 * @param {any} babel
 * @param {Kind} kind
 * @param {any} item One of Babel's `ConfigItem`s.
 */
function createWrapper(babel, kind, { value, file }) {
  /** @type {(api: any, options: unknown, dirname: string) => unknown} */
  return (api, options, dirname) => {
    const made = typeof value === 'function' ? value(api, options, dirname) : value;
    if (typeof made !== 'object' || made === null || 'then' in made) return made;
    if (kind === 'plugin') {
      const index = origins.push({ factory: value, name: made.name, file: file?.resolved }) - 1;
      return { ...made, name: `${TAG}${index}` };
    }
    if (hasPathConditions(made, api.env())) conditionalPresets.add(value);
    return wrapConfig(babel, made, dirname, value);
  };
}

/**
 * @param {any} babel
 * @param {Kind} kind
 * @param {any} entry Anything that Babel takes in a list of plugins or presets.
 * @param {string} dirname
 * @param {unknown} [parent] The preset that lists it.
 */
function wrapEntry(babel, kind, entry, dirname, parent) {
  const create = babel.createConfigItemSync ?? babel.createConfigItem;
  let item;
  try {
    item = entry?.value && entry.dirname ? entry : create(entry, { type: kind, dirname });
  } catch {
    // Babel says what is wrong with it, if it turns out to be used.
    return entry;
  }
  if (!wrappers.has(item.value)) {
    wrappers.set(item.value, createWrapper(babel, kind, item));
    parents.set(item.value, parent);
  }
  const parts = [wrappers.get(item.value), item.options, item.name];
  return create(parts, { type: kind, dirname: item.dirname });
}

/**
 * Gives a loaded plugin its own `key` back, and the `file` that the config names, and the installed `package`
 * that defines it, with its `version`.
 * @param {any} plugin
 */
function unwrapPlugin(plugin) {
  const origin = plugin.key.startsWith(TAG) && origins[Number(plugin.key.slice(TAG.length))];
  if (!origin) return;
  plugin.file = origin.file ?? exporterOf(origin.factory);
  plugin.key = origin.name ?? plugin.file?.split('/node_modules/').at(-1) ?? 'an inline plugin';
  // The folder may have the name of an alias, and a preset may define a plugin in place.
  const file = exporterOf(origin.factory) ?? plugin.file ?? exporterOf(parents.get(origin.factory));
  const folder = /.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0];
  const manifest = folder && resolveFirst(folder, ['./package.json']) && requireFrom(folder)('./package.json');
  plugin.definedIn = file;
  plugin.package = manifest?.name;
  plugin.version = manifest?.version;
}

/**
 * @param {unknown} preset
 * @returns {boolean}
 */
function isPredictable(preset) {
  if (preset === undefined) return false;
  return PREDICTABLE_PRESETS.test(exporterOf(preset) ?? '') || isPredictable(parents.get(preset));
}

/** Whether a preset that was loaded so far may choose its plugins by any part of a path. */
function hasUnpredictablePreset() {
  return ![...conditionalPresets].every(isPredictable);
}

module.exports = { hasPathConditions, hasUnpredictablePreset, unwrapPlugin, wrapEntry };
