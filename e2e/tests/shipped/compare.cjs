// Compiles each case with the real Metro, and prints where Argus's module differs from that.
'use strict';

const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { isDeepStrictEqual } = require('node:util');

const fromExpo = (name) => require(require.resolve(name, { paths: [require.resolve('expo/package.json')] }));
const bare = require('@react-native/metro-config').getDefaultConfig(__dirname);
const expo = fromExpo('@expo/metro-config').getDefaultConfig(__dirname);
const hermesc = path.join(
  path.dirname(require.resolve('hermes-compiler/package.json')),
  `hermesc/${process.platform === 'darwin' ? 'osx' : 'linux64'}-bin/hermesc`,
);
const isHelper = (name) => /babel[-/]runtime|async-?require/i.test(name);

/** Loads a module among others that only say when they load, then calls its `late` export. */
function logOf(start) {
  const lines = [];
  const loaded = new Map();
  const load = (name) => {
    if (name.endsWith('_interop_require_default')) return { _: (it) => it };
    if (name.endsWith('_interop_require_wildcard')) return { _: (it) => it };
    if (isHelper(name)) return require(name.replace(/^.*runtime/, '@babel/runtime'));
    if (!loaded.has(name)) {
      lines.push(`load ${name}`);
      const Platform = { OS: 'not inlined', select: () => () => 'not inlined' };
      const others = { Platform, jsx: () => 1 };
      loaded.set(name, { __esModule: true, a: `${name}.a`, b: `${name}.b`, default: name, ...others });
    }
    return loaded.get(name);
  };
  globalThis.log = (...values) => void lines.push(JSON.stringify(values, ['a']));
  globalThis.__argusCoverage = () => [];
  const module = { exports: {} };
  try {
    start(module, load);
    lines.push('loaded');
    module.exports.late?.();
  } catch (error) {
    lines.push(error.message);
  }
  for (const key of Object.keys(module.exports).sort()) lines.push(`${key}: ${typeof module.exports[key]}`);
  return lines;
}

async function byMetro({ name: file, source, shipped }) {
  const { transformer, transformerPath } = shipped.isExpo ? expo : bare;
  // The transformer keeps the first Babel config that it makes.
  if (byMetro.importSupport !== shipped.importSupport) delete require.cache[transformer.babelTransformerPath];
  byMetro.importSupport = shipped.importSupport;
  const { dependencies, output } = await require(transformerPath).transform(
    { ...transformer, unstable_allowRequireContext: true },
    __dirname,
    file,
    Buffer.from(source),
    {
      type: 'module',
      dev: false,
      minify: false,
      platform: shipped.platform,
      inlinePlatform: true,
      inlineRequires: shipped.inlineRequires,
      nonInlinedRequires: shipped.nonInlinedRequires,
      experimentalImportSupport: shipped.importSupport,
      unstable_transformProfile: 'hermes-stable',
      customTransformOptions: { engine: 'hermes' },
    },
  ).catch((error) => {
    if (!/Invalid call|SyntaxError/.test(`${error}`)) throw error;
    return {};
  });
  if (!output) return 'refused';
  const { code } = output[0].data;
  const compiled = spawnSync(hermesc, ['-w', '-dump-bytecode', '-'], { input: code });
  if (compiled.error) throw compiled.error;
  if (compiled.status !== 0) return 'refused';
  const requests = dependencies.filter((it) => !isHelper(it.name)).map(({ name: specifier, data }) => {
    const { recursive, filter } = data.contextParams ?? {};
    if (filter) return `${specifier} ${recursive} /${filter.pattern}/${filter.flags}`;
    // Metro keeps no place for the import that Babel adds.
    const isImport = data.isESMImport || specifier === 'react/jsx-runtime';
    return `${specifier} ${data.asyncType === 'weak' ? 'Name' : 'Load'} ${isImport} ${!!data.isOptional}`;
  });
  const log = logOf((module, load) => {
    const byId = (id) => load(dependencies[id].name);
    const ids = dependencies.map((_, id) => id);
    const importDefault = (id) => byId(id).default;
    const define = (factory) => factory(globalThis, byId, importDefault, byId, module, module.exports, ids);
    new Function('__d', code)(define);
  });
  return { requests: requests.sort(), log };
}

function byArgus({ code, imports }) {
  const factory = new Function('module', 'exports', 'require', code);
  const log = logOf((module, load) => factory(module, module.exports, load));
  if (imports.refusals.length > 0) return log[0].endsWith(imports.refusals[0].message) ? 'refused' : log;
  const requests = [
    ...imports.requests.map(
      (it) => `${it.specifier} ${it.kind} ${it.is_import || it.specifier === 'react/jsx-runtime'} ${it.is_optional}`,
    ),
    ...imports.contexts.map((it) => `${it.folder} ${it.is_recursive} /${it.filter}/${it.flags}`),
  ];
  return { requests: requests.sort(), log };
}

async function main() {
  let agreed = 0;
  for (const it of require('./cases.json')) {
    const expected = await byMetro(it);
    for (const module of it.modules) {
      const actual = byArgus(module);
      if (isDeepStrictEqual(actual, expected)) {
        agreed++;
        continue;
      }
      const { isExpo, importSupport, inlineRequires } = it.shipped;
      console.log(it.name, JSON.stringify({ isExpo, importSupport, inlineRequires, isCounted: !!module.coverage }));
      console.log(`  Metro: ${JSON.stringify(expected)}\n  Argus: ${JSON.stringify(actual)}`);
    }
  }
  console.log(`${agreed} agree`);
}

main();
