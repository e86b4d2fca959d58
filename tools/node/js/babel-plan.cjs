// Says how swc must compile a project's files to match its Babel, and which files only Babel can
// compile.
'use strict';

const { scryptSync } = require('node:crypto');
const path = require('node:path');
const { inspect, isDeepStrictEqual } = require('node:util');
const { aliasRules, callTriggers } = require('./babel-aliases.cjs');
const { nameOf, pluginsOf, projectBabel } = require('./babel-config.cjs');
const { hasUnpredictablePreset } = require('./babel-origins.cjs');
const { EVERY_FILE, isStandard, onlyQuotesPaths, triggersOf } = require('./babel-triggers.cjs');
const { isCheckedRelease } = require('./babel-versions.cjs');
const { workletRules } = require('./babel-worklets.cjs');
const { packageThrough } = require('./modules.cjs');
const { describeSyntax, isCoveredBySwc } = require('./syntax.cjs');

/**
 * @import { FileConfig, Plugin, ProjectBabel } from './babel-config.cjs'
 * @typedef {import('./babel-triggers.cjs').Trigger & { plugin: string }} Trigger
 * @typedef {Omit<import('./protocol').Profile, 'syntax' | 'triggers'> & { syntax: any, triggers: Trigger[] }} Profile
 */

const EXTENSIONS = ['.js', '.jsx', '.ts', '.tsx'];
const OWN_SAMPLE = 'argus-sample';
const PACKAGE_SAMPLE = 'node_modules/argus-sample/index';
const FIRST_OWN_CODEGEN = 80;

/** @type {Record<string, import('./protocol').Pass | undefined>} By the package of the plugin that each stands in for. */
const PASSES = { '@react-native/babel-plugin-codegen': 'codegen', 'react-native-worklets': 'worklets' };

/**
 * The plugins that a config's presets give to a file with some extension.
 * @param {ProjectBabel} babel
 * @param {FileConfig} config
 * @param {string} sample
 */
function pluginsAt(babel, config, sample) {
  const files = EXTENSIONS.map((extension) => path.join(babel.rootDir, sample + extension));
  return new Set(files.flatMap((file) => pluginsOf(babel.optionsOf(config, file))));
}

/** @param {Plugin} plugin */
function isModuleResolver(plugin) {
  return plugin.package === 'babel-plugin-module-resolver' && isCheckedRelease(plugin);
}

/**
 * The rules that Argus can apply in the plugin's place.
 * @param {ProjectBabel} babel
 */
function projectAliases(babel) {
  const file = path.join(babel.rootDir, `${OWN_SAMPLE}.js`);
  const config = babel.configOf(file);
  const plugins = config === null ? [] : pluginsOf(babel.optionsOf(config, file));
  const resolver = plugins.find(isModuleResolver);
  return resolver && aliasRules(resolver.options, babel.rootDir);
}

/**
 * @param {ProjectBabel} babel
 * @param {Plugin} plugin
 */
function rulesInForce(babel, plugin) {
  const rules = isModuleResolver(plugin) ? aliasRules(plugin.options, babel.rootDir) : undefined;
  return isDeepStrictEqual(rules, projectAliases(babel)) ? rules : undefined;
}

/** @type {(rules: { aliases: unknown[], roots: unknown[] }) => boolean} */
const isEmpty = ({ aliases, roots }) => aliases.length + roots.length === 0;

/**
 * @param {ProjectBabel} babel
 * @param {FileConfig} config
 * @param {Plugin} plugin
 * @returns {Trigger[]}
 */
function triggersFor(babel, config, plugin) {
  const name = nameOf(babel.rootDir, plugin);
  const choice = babel.choiceFor(plugin)?.[1];
  /** @type {import('./babel-triggers.cjs').Trigger[]} */
  let triggers;
  if (choice !== undefined) {
    triggers = [typeof choice === 'string' ? { pattern: choice } : { isOwnOnly: true }];
  } else if (isModuleResolver(plugin)) {
    const rules = rulesInForce(babel, plugin);
    if (rules === undefined) triggers = EVERY_FILE;
    else triggers = isEmpty(rules) ? [] : callTriggers(plugin.options);
  } else {
    const sample = path.join(babel.rootDir, `${OWN_SAMPLE}.js`);
    // Presets make assumptions too.
    config.assumptions ??= babel.optionsOf(config, sample)?.assumptions ?? {};
    triggers = isStandard(plugin) && isCoveredBySwc(plugin, config.assumptions) ? [] : triggersOf(plugin);
  }
  const canBeMet = triggers.filter(({ texts }) => texts?.length !== 0);
  return canBeMet.map((trigger) => ({ ...trigger, plugin: name }));
}

/** @param {ProjectBabel} babel */
function lacksImport({ rootDir }) {
  const hasJest = packageThrough(rootDir, ['jest']) !== undefined;
  return hasJest && !process.env.NODE_OPTIONS?.includes('--experimental-vm-modules');
}

/**
 * The minor release, if it is one that `fixtures/codegen` holds the pass to.
 * @param {Plugin} plugin
 */
function codegenRelease(plugin) {
  const generator = packageThrough(path.dirname(plugin.definedIn ?? ''), ['@react-native/codegen']);
  const version = generator && require(path.join(generator, 'package.json')).version;
  const minor = Number(/^0\.(\d+)\.\d+$/.exec(version)?.[1]);
  return isCheckedRelease(plugin) && version === plugin.version && minor >= FIRST_OWN_CODEGEN ? minor : undefined;
}

/**
 * What one of Argus's passes must follow to stand in for a plugin, which may be in both the config and a preset.
 * A choice in `babelPlugins` asks for the plugin itself.
 * @template Rules
 * @param {ProjectBabel} babel
 * @param {Plugin[]} copies
 * @param {(plugin: Plugin) => Rules} rulesOf
 */
function commonRules(babel, copies, rulesOf) {
  const rules = copies.map((it) => (babel.choiceFor(it) ? undefined : rulesOf(it)));
  return rules.every((it) => isDeepStrictEqual(it, rules[0])) ? rules[0] : undefined;
}

/** @type {WeakMap<FileConfig, Profile>} */
const profiles = new WeakMap();

/**
 * @param {ProjectBabel} babel
 * @param {FileConfig | null} config
 * @returns {Profile}
 */
function profileOf(babel, config) {
  if (config === null || config.isEmpty) return { syntax: null, triggers: [] };
  let profile = profiles.get(config);
  if (profile === undefined) {
    const inPackages = pluginsAt(babel, config, PACKAGE_SAMPLE);
    const plugins = new Set([...pluginsAt(babel, config, OWN_SAMPLE), ...inPackages]);
    const copiesOf = (/** @type {string} */ name) =>
      [...plugins].filter((plugin) => PASSES[plugin.package ?? ''] === name);
    /** @type {Record<string, unknown>} */
    const rules = {
      codegen: commonRules(babel, copiesOf('codegen'), codegenRelease),
      worklets: commonRules(babel, copiesOf('worklets'), (it) => workletRules(it, config.options.envName)),
    };
    const triggers = [...plugins].flatMap((plugin) => {
      const scope = inPackages.has(plugin) ? {} : { isOwnOnly: true };
      const name = PASSES[plugin.package ?? ''];
      const pass = name && rules[name] ? { pass: name } : {};
      return triggersFor(babel, config, plugin).map((trigger) => ({ ...trigger, ...scope, ...pass }));
    });
    /** @param {string} extension */
    const optionsFor = (extension) => babel.optionsOf(config, path.join(babel.rootDir, OWN_SAMPLE + extension));
    // A plugin may stand in both the config and a preset.
    const distinct = new Map(triggers.map((trigger) => [JSON.stringify(trigger), trigger]));
    const syntax = describeSyntax(babel.core, optionsFor, lacksImport(babel));
    profile = { syntax, triggers: [...distinct.values()], ...rules };
    const isAliased = [...plugins].filter(isModuleResolver).some((plugin) => rulesInForce(babel, plugin));
    if (isAliased) (profile.syntax.rewrites ??= []).push('aliases');
    profiles.set(config, profile);
  }
  return profile;
}

/**
 * The keys of `babelPlugins` that name a plugin of the config.
 * @param {ProjectBabel} babel
 * @param {FileConfig} config
 */
function usedChoices(babel, config) {
  const files = EXTENSIONS.map((extension) => path.join(babel.rootDir, OWN_SAMPLE + extension));
  const plugins = files.flatMap((file) => pluginsOf(babel.openPresets(config, file)));
  return plugins.flatMap((plugin) => babel.choiceFor(plugin)?.[0] ?? []);
}

/**
 * Null if a plugin may make something of a file's path, or an option is code.
 * @param {ProjectBabel} babel
 * @param {(FileConfig | null)[]} configs
 */
function fingerprintOf(babel, configs) {
  const plugins = configs.flatMap((config) => (config ? [...pluginsAt(babel, config, OWN_SAMPLE)] : []));
  let isMovable = plugins.every((plugin) => isModuleResolver(plugin) || onlyQuotesPaths(plugin));
  const described = JSON.stringify(
    plugins.map((plugin) => [plugin.package, plugin.key.replace(/.*\/node_modules\//, ''), plugin.options]),
    (_, value) => {
      if (typeof value === 'function') isMovable = false;
      return value instanceof RegExp || value instanceof Set || value instanceof Map ? inspect(value) : value;
    },
  );
  const portable = described.replaceAll(babel.rootDir, '<rootDir>');
  // An option may be a secret, so this is hashed as a password is.
  return isMovable ? scryptSync(portable, 'argus', 16).toString('hex') : null;
}

/** @param {import('./protocol').PlanBabel} request */
async function planBabel({ tool }) {
  const babel = await projectBabel(tool);
  if (babel === undefined) return null;
  const configs = [OWN_SAMPLE, PACKAGE_SAMPLE].map((sample) =>
    babel.configOf(path.join(babel.rootDir, `${sample}.js`)),
  );
  const [own, packages] = configs.map((config) => profileOf(babel, config));
  const [config] = configs;
  const dependsOnPath =
    !config ||
    hasUnpredictablePreset() ||
    own?.triggers.some((trigger) => trigger.acceptsFile) ||
    (await babel.dependsOnPath(config));
  return {
    profiles: { own, packages, dependsOnPath },
    aliasRules: projectAliases(babel) ?? null,
    fingerprint: dependsOnPath ? null : fingerprintOf(babel, configs),
    usedChoices: config ? usedChoices(babel, config) : [],
  };
}

/** @param {import('./protocol').ProfileFile} request */
async function profileFile({ tool, file }) {
  const babel = await projectBabel(tool);
  if (babel === undefined) throw new Error('`@babel/core` is no longer installed');
  const config = babel.configOf(file);
  const { triggers, ...rest } = profileOf(babel, config);
  const candidates =
    config !== null && hasUnpredictablePreset()
      ? pluginsOf(babel.optionsOf(config, file)).flatMap((plugin) => triggersFor(babel, config, plugin))
      : triggers;
  return { ...rest, triggers: candidates.filter((trigger) => trigger.acceptsFile?.(file) ?? true) };
}

module.exports = { planBabel, profileFile };
