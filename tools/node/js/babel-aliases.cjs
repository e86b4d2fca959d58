// `babel-plugin-module-resolver` only rewrites specifiers, in nearly every file. Its plain aliases
// and roots become rules that Argus applies, which spares those files the way through Babel.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/** @typedef {import('./protocol').AliasRules} Rules */

const DEFAULT_EXTENSIONS = ['.js', '.jsx', '.es', '.es6', '.mjs'];

/** With such a `cwd`, paths start at the folder above each file that has one of these. */
const MARKERS = new Map([
  ['babelrc', ['.babelrc', '.babelrc.js', 'babel.config.js']],
  ['packagejson', ['package.json']],
]);

/**
 * Undefined when the options say something that only the plugin can do.
 * @param {any} options
 * @param {string} rootDir
 * @returns {Rules | undefined}
 */
function aliasRules({ alias = [], root = [], cwd = '.', extensions = DEFAULT_EXTENSIONS, resolvePath }, rootDir) {
  const markers = MARKERS.get(cwd);
  const start = markers === undefined ? path.resolve(cwd) : rootDir;
  const roots = [root].flat();
  const aliases = [alias].flat().flatMap(Object.entries);
  const isPlain =
    resolvePath === undefined &&
    (markers?.some((name) => fs.existsSync(path.join(rootDir, name))) ?? true) &&
    roots.every((folder) => !/[*?{[]/.test(folder)) &&
    aliases.every(([, to]) => typeof to === 'string' || (Array.isArray(to) && to.every((it) => /^[./]/.test(it))));
  if (!isPlain) return undefined;
  /** @param {string} target */
  const located = (target) => (target.startsWith('.') ? path.join(start, target) : target);
  return {
    aliases: aliases.map(([key, targets]) => [key, [targets].flat().map(located)]),
    roots: roots.map((folder) => path.resolve(start, folder)),
    extensions,
    startsFromEachFile: markers !== undefined,
  };
}

/**
 * The calls in which Argus sees a specifier and the plugin does not, or the other way round.
 * @param {{ transformFunctions?: string[] }} options
 * @returns {import('./babel-triggers.cjs').Trigger[]}
 */
function callTriggers({ transformFunctions = [] }) {
  const names = transformFunctions.map((name) => name.split('.').at(-1) ?? name);
  const isChained = /\)\s*\.\s*(?:mock|unmock|doMock|dontMock|setMock)\s*\(/;
  const takesTemplate = /(?:require|import|[mM]ock|Actual|resolve)\s*\(\s*`[^$`]*`/;
  const triggers = [
    { texts: ['createMockFromModule', 'deepUnmock', 'module.require', 'System.import', ...names] },
    { texts: ['jest'], pattern: isChained.source },
    { texts: ['`'], pattern: takesTemplate.source },
  ];
  return triggers.map((trigger) => ({ ...trigger, isOwnOnly: true }));
}

module.exports = { aliasRules, callTriggers };
