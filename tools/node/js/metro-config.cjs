// Loads an app's Metro config as its own command line does, and says what it means for a release build.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { types } = require('node:util');
const { aliasRules } = require('./babel-aliases.cjs');
const { isCheckedRelease } = require('./babel-versions.cjs');
const { loadDefault, packageThrough, requireFrom } = require('./modules.cjs');

/** @import { AliasRules, MetroApp, ReadMetroConfig } from './protocol' */

/** The packages through which an app depends on Metro. */
const WAYS_TO_METRO = [
  ['expo', '@expo/metro', 'metro'],
  ['expo', '@expo/cli', 'metro'],
  ['react-native', '@react-native/community-cli-plugin', 'metro'],
  ['metro'],
];

/** @type {Promise<any> | undefined} A process serves one app. */
let loading;
/** @type {string | undefined} */
let metroOfApp;

/** @type {(app: MetroApp) => string | undefined} */
function metroFolder({ folder, isExpo }) {
  const ways = WAYS_TO_METRO.filter(([first]) => isExpo || first !== 'expo');
  return (metroOfApp ??= ways.map((way) => packageThrough(folder, way)).find((found) => found !== undefined));
}

/** @param {MetroApp} app */
async function load(app) {
  const { folder, file, isExpo } = app;
  const expoDefaults = () => requireFrom(folder)('expo/metro-config').getDefaultConfig(folder);
  if (file === null) return expoDefaults();
  const metro = metroFolder(app);
  if (metro === undefined) return loadDefault(file);
  const { loadConfig } = requireFrom(metro)('metro-config');
  const config = await loadConfig({ cwd: folder, config: file });
  // An app may use Expo's modules and React Native's own command, whose defaults leave this mark.
  const lacksDefaults = isExpo && !isOfExpo(config) && !('__REACT_NATIVE_METRO_CONFIG_LOADED' in globalThis);
  return lacksDefaults ? loadConfig({ cwd: folder, config: file }, expoDefaults()) : config;
}

/** @type {(config: any) => boolean} */
function isOfExpo({ transformer = {} }) {
  return '_expoRelativeProjectRoot' in transformer || /@expo\/metro-config/.test(transformer.babelTransformerPath);
}

/** @type {(app: MetroApp) => Promise<any>} */
function metroConfig(app) {
  return (loading ??= load(app));
}

/** @type {(config: any, platform: string) => Promise<any>} */
async function transformOptions({ transformer }, platform) {
  const options = await transformer?.getTransformOptions?.([], { dev: false, hot: false, platform }, async () => []);
  return options?.transform ?? {};
}

/** @type {(folder: string) => string} The folder of Expo Router's screens, from the app's. */
function routerRoot(folder) {
  const file = path.join(folder, 'app.json');
  // Expo reads it as JSON5.
  const json5 = packageThrough(folder, ['expo-router']) && packageThrough(folder, ['@babel/core', 'json5']);
  const settings = json5 && fs.existsSync(file) ? requireFrom(folder)(json5).parse(fs.readFileSync(file, 'utf8')) : {};
  const plugins = settings.expo?.plugins;
  const chosen = plugins?.find((/** @type {any} */ plugin) => plugin[0] === 'expo-router')?.[1]?.root;
  return chosen ?? (fs.existsSync(path.join(folder, 'src/app')) ? 'src/app' : 'app');
}

/** @type {(folder: string | undefined, way: string[], file: string) => string} Empty if absent. */
function textOf(folder, way, file) {
  const home = folder && packageThrough(folder, way);
  return home && fs.existsSync(path.join(home, file)) ? fs.readFileSync(path.join(home, file), 'utf8') : '';
}

/**
 * What differs between releases. Patches bring these to old ones, so a version does not tell.
 * @param {MetroApp} app
 */
function abilitiesOf(app) {
  const collector = app.isExpo
    ? textOf(app.folder, ['expo', '@expo/metro-config'], 'build/transform-worker/collect-dependencies.js')
    : textOf(metroFolder(app), [], 'src/ModuleGraph/worker/collectDependencies.js');
  const preset = textOf(app.folder, ['@react-native/babel-preset'], 'src/configs/main.js');
  return {
    seesRejectionHandlers: collector.includes('RejectionHandler'),
    followsPlatform: preset.includes('inline-platform-plugin'),
  };
}

/**
 * Compiles one import with the app's Babel, to see what that is like.
 * @type {(app: MetroApp, config: any) => Promise<{ ast: any, plugins: any[] }>}
 */
async function probeBabel(app, { transformer, projectRoot }) {
  const { transform } = requireFrom(app.folder)(transformer.babelTransformerPath);
  const options = { ...transformer, dev: false, platform: 'ios', projectRoot, experimentalImportSupport: true };
  /** @type {any[]} */
  let plugins = [];
  const notePlugins = () => ({ pre: (/** @type {any} */ file) => void (plugins = file.opts.plugins) });
  const { ast } = await transform({ filename: 'index.js', src: 'import "a";', plugins: [notePlugins], options });
  return { ast, plugins };
}

/**
 * React Native's preset compiles the imports all the same, unless a Babel config tells it not to.
 * @type {(app: MetroApp, config: any) => Promise<boolean>}
 */
async function leavesImports(app, config) {
  if (app.isExpo || config.transformer.babelTransformerPath === undefined) return true;
  return (await probeBabel(app, config)).ast.program.body[0].type === 'ImportDeclaration';
}

/**
 * Without these, each file that names an alias would need Metro's Babel.
 * @type {(app: MetroApp, config: any) => Promise<AliasRules | undefined>}
 */
async function releaseAliases(app, config) {
  const name = 'babel-plugin-module-resolver';
  const home = packageThrough(app.folder, [name]);
  if (home === undefined || config.transformer?.babelTransformerPath === undefined) return undefined;
  if (!isCheckedRelease({ package: name, version: requireFrom(home)('./package.json').version })) return undefined;
  const [only, ...others] = (await probeBabel(app, config)).plugins.filter(({ key }) => key === 'module-resolver');
  return only && others.length === 0 ? aliasRules(only.options, app.folder) : undefined;
}

/** @param {ReadMetroConfig} request */
async function readMetroConfig({ app }) {
  const { folder } = app;
  const config = await metroConfig(app);
  const isExpo = isOfExpo(config);
  const { resolver = {}, serializer = {}, transformer = {} } = config;
  const transform = await transformOptions(config, 'ios');
  const portable = (/** @type {string} */ file) => `<rootDir>/${path.relative(folder, path.resolve(folder, file))}`;
  const extraNodeModules = resolver.extraNodeModules ?? {};
  const isComputed = types.isProxy(extraNodeModules);
  const extras = isComputed ? [] : Object.entries(extraNodeModules).filter(([, to]) => typeof to === 'string');
  const polyfills = [
    ...(serializer.getPolyfills?.({ platform: 'ios' }) ?? []),
    ...(serializer.polyfillModuleNames ?? []),
  ];
  const hasRouter = isExpo && packageThrough(folder, ['expo-router']) !== undefined;
  return {
    isFound: true,
    hasResolver: typeof resolver.resolveRequest === 'function' || isComputed,
    sourceExts: resolver.sourceExts,
    assetExts: resolver.assetExts,
    mainFields: resolver.resolverMainFields,
    readsExports: resolver.unstable_enablePackageExports,
    conditions: resolver.unstable_conditionNames,
    conditionsByPlatform: resolver.unstable_conditionsByPlatform,
    isHierarchical: !resolver.disableHierarchicalLookup,
    nodeModulesPaths: resolver.nodeModulesPaths?.map(portable),
    extraNodeModules: Object.fromEntries(extras.map(([name, to]) => [name, portable(to)])),
    blockList: [resolver.blacklistRE ?? resolver.blockList ?? []].flat().map(({ source, flags }) => [source, flags]),
    aliasRules: await releaseAliases(app, config),
    polyfills: [
      ...polyfills.filter((file) => !/@react-native\/(js-)?polyfills\//.test(file)).map(portable),
      // Expo's command adds this one.
      ...(isExpo ? ['expo/virtual/streams.js'] : []),
    ],
    runBefore: serializer.getModulesRunBeforeMainModule?.(path.join(folder, 'index.js')).map(portable),
    shipped: {
      inlineRequires: Boolean(transform.inlineRequires),
      nonInlinedRequires: transform.nonInlinedRequires,
      importSupport: Boolean(transform.experimentalImportSupport) && (await leavesImports(app, config)),
      ...abilitiesOf(app),
      allowsOptionalDependencies: Boolean(transformer.allowOptionalDependencies ?? true),
      allowsRequireContext: Boolean(transformer.unstable_allowRequireContext),
      throwsForDynamicRequiresInPackages: transformer.dynamicDepsInPackages !== 'reject',
      isExpo,
      defines: hasRouter ? { EXPO_ROUTER_APP_ROOT: portable(routerRoot(folder)), EXPO_ROUTER_IMPORT_MODE: 'sync' } : {},
    },
  };
}

module.exports = { metroConfig, metroFolder, readMetroConfig, routerRoot, transformOptions };
