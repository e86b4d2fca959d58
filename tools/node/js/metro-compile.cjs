// Compiles a file with the Babel transformer of the app's Metro config, as for a release build.
'use strict';

const path = require('node:path');
const { forget } = require('./inputs.cjs');
const { metroConfig, metroFolder, routerRoot, transformOptions } = require('./metro-config.cjs');
const { requireFrom } = require('./modules.cjs');

/** @param {import('./protocol').TransformWithMetro} request */
async function transformWithMetro({ app, file, source, platform }) {
  const metro = metroFolder(app);
  if (metro === undefined) return { code: source, map: null, isInstrumented: false, coverage: null };
  const config = await metroConfig(app);
  const { transformer, projectRoot } = config;
  const { transform } = requireFrom(metro)(transformer.babelTransformerPath);
  const options = {
    ...transformer,
    dev: false,
    hot: false,
    minify: false,
    type: 'module',
    platform,
    projectRoot,
    enableBabelRuntime: false,
    unstable_transformProfile: 'hermes-stable',
    customTransformOptions: { engine: 'hermes', routerRoot: routerRoot(app.folder) },
  };
  const filename = path.relative(projectRoot, file);
  /** @type {Set<string>} */
  const imported = new Set();
  const noteImports = {
    pre(/** @type {any} */ { ast: { program } }) {
      for (const statement of program.body) if (statement.source) imported.add(statement.source.value);
    },
  };
  const run = (/** @type {boolean} */ experimentalImportSupport) =>
    transform({
      filename,
      src: source,
      plugins: [() => noteImports],
      options: { ...options, experimentalImportSupport },
    });
  // Babel's own compiling of imports refuses some. But its output hides which were imports.
  if (!(await transformOptions(config, platform)).experimentalImportSupport) await run(false);
  const { ast } = await run(true);
  const generate = requireFrom(metro)('@babel/generator').default;
  const output = ast
    ? generate(ast, { retainLines: true, sourceMaps: true, sourceFileName: filename }, source)
    : { code: source };
  forget(file);
  const map = output.map ? JSON.stringify({ ...output.map, sourcesContent: undefined }) : null;
  // A preset may turn imports into `require` all the same. Metro still resolves them as imports.
  const required = [...imported].filter((name) =>
    ['"', "'"].some((quote) => output.code.includes(`require(${quote}${name}${quote})`)),
  );
  const marks = required.map((name) => `\n;globalThis.__neverSet && import(${JSON.stringify(name)});`);
  return { code: output.code + marks.join(''), map, isInstrumented: false, coverage: null };
}

module.exports = { transformWithMetro };
