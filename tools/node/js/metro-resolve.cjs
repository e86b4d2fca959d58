// Runs the `resolveRequest` of a Metro config. As with Jest's resolver, Argus's bundler answers its
// calls of the default one, and a call that has no reply yet ends the attempt.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { isDeepStrictEqual } = require('node:util');
const { metroConfig, metroFolder } = require('./metro-config.cjs');
const { requireFrom } = require('./modules.cjs');

/** @import { Call, Outcome, Reply, ResolveWithMetro } from './protocol' */
/** @typedef {Record<string, any>} Context */

/** How the bundler names the empty module. */
const EMPTY = '\0empty';

/** @param {string} file */
function fileSystemLookup(file) {
  if (!fs.existsSync(file)) return { exists: false };
  return { exists: true, type: fs.statSync(file).isDirectory() ? 'd' : 'f', realPath: fs.realpathSync(file) };
}

/** @param {string} file */
function getPackage(file) {
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : null;
}

/** @param {string} file */
function getPackageForModule(file) {
  for (let folder = file; !/^(node_modules)?$/.test(path.basename(folder)); folder = path.dirname(folder)) {
    const packageJson = getPackage(path.join(folder, 'package.json'));
    if (packageJson !== null)
      return { packageJson, rootPath: folder, packageRelativePath: path.relative(folder, file) };
  }
  return null;
}

/** @type {(resolver: Context) => Context} What Metro gives to the function, whichever the import. */
function contextOf(resolver) {
  return {
    ...resolver,
    assetExts: new Set(resolver.assetExts),
    mainFields: resolver.resolverMainFields,
    allowHaste: false,
    customResolverOptions: {},
    dev: false,
    preferNativePlatform: true,
    doesFileExist: (/** @type {string} */ file) => fileSystemLookup(file).type === 'f',
    fileSystemLookup,
    getPackage,
    getPackageForModule,
    redirectModulePath: (/** @type {string} */ name) => name,
    resolveAsset: (/** @type {string[]} */ ...[folder, name, extension]) =>
      [`${folder}/${name}${extension}`].filter(fs.existsSync),
    unstable_logWarning() {},
  };
}

/** @type {(context: Context, platform: string | null) => Context} In the bundler's terms. */
function optionsOf(context, platform) {
  return {
    extensions: context.sourceExts,
    conditions: [
      ...(context.unstable_conditionNames ?? []),
      ...(context.unstable_conditionsByPlatform?.[platform ?? ''] ?? []),
    ],
    moduleDirectory: context.disableHierarchicalLookup ? [] : ['node_modules'],
    paths: context.nodeModulesPaths,
    mainFields: context.mainFields,
    platform,
    isImport: context.isESMImport === true,
    readsExports: context.unstable_enablePackageExports,
  };
}

/**
 * @param {Context} common
 * @param {string | null} ownPlatform
 * @param {[Call, Reply][]} calls
 * @param {() => Error} notFound
 * @returns {Outcome}
 */
function attempt(common, ownPlatform, calls, notFound) {
  const given = optionsOf(common, ownPlatform);
  /** @type {Call | undefined} */
  let needs;

  /** @type {(context: Context, request: string, platform: string | null) => string | null} */
  function fileFor(context, request, platform) {
    const isChange = (/** @type {[string, unknown]} */ [name, value]) =>
      value != null && !isDeepStrictEqual(value, given[name]);
    const changesIn = (/** @type {object} */ options) => Object.fromEntries(Object.entries(options).filter(isChange));
    const call = { request, basedir: context.originModulePath, options: changesIn(optionsOf(context, platform)) };
    const reply = calls.find(([known]) =>
      isDeepStrictEqual({ ...known, options: changesIn(known.options) }, call),
    )?.[1];
    if (reply === undefined) needs ??= /** @type {Call} */ (call);
    return reply?.file ?? null;
  }

  /** @type {(context: Context, request: string, platform: string | null) => object} */
  function resolveRequest(context, request, platform) {
    let file = fileFor(context, request, platform);
    // The table may be a proxy, or one that the function has made.
    const [, name, rest] = /^((?:@[^/]+\/)?[^./][^/]*)(.*)/.exec(request) ?? [];
    const extra = file === null && name !== undefined ? context.extraNodeModules?.[name] : undefined;
    if (typeof extra === 'string') file = fileFor(context, path.join(extra, rest ?? ''), platform);
    if (file === null) throw notFound();
    if (file === EMPTY) return { type: 'empty' };
    const isAsset = common.assetExts.has(path.extname(file).slice(1));
    return isAsset ? { type: 'assetFiles', filePaths: [file] } : { type: 'sourceFile', filePath: file };
  }

  const [{ request, basedir }, byDefault] = /** @type {[Call, Reply]} */ (calls[0]);
  const dependency = {
    name: request,
    data: { asyncType: null, isESMImport: common.isESMImport, key: request, locs: [] },
  };
  let file = null;
  let reason = 'it found no file';
  try {
    const context = { ...common, originModulePath: basedir, dependency, resolveRequest };
    const found = (common.resolveRequest ?? resolveRequest)(context, request, ownPlatform);
    file = found?.type === 'empty' ? EMPTY : (found?.filePath ?? found?.filePaths?.[0] ?? null);
  } catch (/** @type {any} */ error) {
    reason = `${error?.message ?? error}`;
  }
  if (needs !== undefined) return { needs };
  if (file === byDefault.file) return 'asDefault';
  return file === null ? { failed: reason } : { found: file };
}

/** @type {Context | undefined} */
let shared;

/** @param {ResolveWithMetro} request */
async function resolveWithMetro({ app, options, attempts }) {
  shared ??= contextOf((await metroConfig(app)).resolver);
  const common = { ...shared, isESMImport: options.isImport };
  // A function may catch just this kind of error, and try something else.
  function notFound() {
    const metro = metroFolder(app);
    return metro ? new (requireFrom(metro)('metro-resolver').FailedToResolveNameError)([], []) : new Error('not found');
  }
  return attempts.map(({ calls }) => attempt(common, options.platform, calls, notFound));
}

module.exports = { resolveWithMetro };
