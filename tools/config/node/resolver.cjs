// Finds out what Jest's `resolver` does.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { loadDefault, loadWith, requireFrom, resolveFirst } = require('./modules.cjs');

/** @typedef {{ rootDir: string, module: string, options: Record<string, any> }} Named */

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

module.exports = { resolver };
