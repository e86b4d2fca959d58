// Says which of Babel's plugins swc stands in for, and learns how it must do so by giving small
// probes to the project's own Babel. `e2e/tests/presets.rs` checks that the two then agree.
'use strict';

/**
 * @typedef {{ key: string, options: Record<string, any>, visitor: object, pre?: unknown,
 *   post?: unknown, parserOverride?: unknown }} Plugin
 * @typedef {{ plugins: Plugin[] }} LoadedOptions
 * @typedef {{ transformSync(source: string, options: object): { code: string } }} Babel
 * @typedef {(source: string) => string | undefined} Compile Gives nothing if Babel refuses.
 */

/**
 * The plugins whose work swc does, without their `transform-` or `proposal-`, each with the options
 * that may be turned on. The probes below find the effect of those that have one.
 * @type {Record<string, string[] | undefined>}
 */
const COVERED = {
  'arrow-functions': [],
  'async-generator-functions': [],
  'async-to-generator': [],
  'block-scoped-functions': [],
  'block-scoping': [],
  'class-properties': ['loose'],
  'class-static-block': ['loose'],
  classes: [],
  'computed-properties': [],
  destructuring: ['useBuiltIns'],
  'dotall-regex': [],
  'duplicate-keys': [],
  'duplicate-named-capturing-groups-regex': [],
  'dynamic-import': [],
  'explicit-resource-management': [],
  'exponentiation-operator': [],
  'export-default-from': [],
  'export-namespace-from': [],
  'flow-enums': [],
  'flow-strip-types': ['all', 'requireDirective'],
  'for-of': [],
  'function-name': [],
  'json-strings': [],
  literals: [],
  'logical-assignment-operators': ['loose'],
  'member-expression-literals': [],
  'modules-commonjs': ['allowTopLevelThis', 'strictMode'],
  'named-capturing-groups-regex': [],
  'new-target': [],
  'nullish-coalescing-operator': ['loose'],
  'numeric-separator': [],
  'object-rest-spread': ['loose', 'useBuiltIns'],
  'object-super': [],
  'optional-catch-binding': [],
  'optional-chaining': ['loose'],
  parameters: [],
  'private-methods': ['loose'],
  'private-property-in-object': ['loose'],
  'property-literals': [],
  'react-jsx': ['importSource', 'pure', 'runtime', 'throwIfNamespace', 'useBuiltIns', 'useSpread'],
  'react-jsx/development': ['importSource', 'pure', 'runtime', 'throwIfNamespace'],
  'react-jsx-self': [],
  'react-jsx-source': [],
  'react-pure-annotations': [],
  regenerator: [],
  'regexp-modifiers': [],
  'reserved-words': [],
  runtime: ['absoluteRuntime', 'helpers', 'moduleName', 'regenerator', 'useESModules', 'version'],
  'shorthand-properties': [],
  spread: [],
  'sticky-regex': [],
  'strict-mode': [],
  'template-literals': [],
  'typeof-symbol': [],
  typescript: ['allowDeclareFields', 'allowNamespaces', 'isTSX', 'onlyRemoveTypeImports'],
  'unicode-escapes': [],
  'unicode-property-regex': ['useUnicodeFlag'],
  'unicode-regex': [],
  'unicode-sets-regex': [],
};

/** The `assumptions` of a Babel config that the probes find, or that change nothing on Hermes. */
const COVERED_ASSUMPTIONS = ['noDocumentAll', 'privateFieldsAsProperties', 'setPublicClassFields'];

/**
 * Whether an option asks for nothing but the plugin's usual work.
 * @param {string} name
 * @param {any} value
 */
function isNeutral(name, value) {
  switch (name) {
    // React Native's preset passes a function that picks only names which no package has.
    case 'lazy':
      return typeof value === 'function' ? !['react', './a'].some((it) => value(it)) : !value;
    // `@babel/preset-env` passes a text that means "no preference".
    case 'loose':
      return value !== true;
    case 'pragma':
    case 'jsxPragma':
      return !value || ['React', 'React.createElement'].includes(value);
    case 'pragmaFrag':
    case 'jsxPragmaFrag':
      return !value || value === 'React.Fragment';
    // `@babel/preset-env` passes its own option of this name, and adds a plugin for the work.
    case 'useBuiltIns':
      return true;
    default:
      return !value;
  }
}

/** @param {Plugin} plugin */
function onlyEnablesSyntax({ visitor, pre, post, parserOverride }) {
  const visitsNodes = Object.keys(visitor).some((key) => !key.startsWith('_'));
  return !visitsNodes && !pre && !post && !parserOverride;
}

/**
 * Whether swc does this plugin's work, given the result of `describeSyntax`.
 * @param {Plugin} plugin One of the `plugins` that Babel's `loadOptions` gives.
 * @param {Record<string, boolean>} assumptions The `assumptions` that it gives.
 */
function isCoveredBySwc(plugin, assumptions = {}) {
  const { key, options } = plugin;
  if (/^(?:syntax|bugfix)-|jest-hoist/.test(key) || onlyEnablesSyntax(plugin)) return true;
  const allowed = COVERED[/^(?:transform|proposal)-(.*)/.exec(key)?.[1] ?? ''];
  if (!Array.isArray(allowed)) return false;
  return (
    Object.entries(options).every(([name, value]) => allowed.includes(name) || isNeutral(name, value)) &&
    Object.entries(assumptions).every(([name, isOn]) => !isOn || COVERED_ASSUMPTIONS.includes(name))
  );
}

const IS_STRICT = '(function () { return this === undefined; })()';

/** Each of these sets `result` to `true` if Babel makes the rewrite. See `Rewrite` in Rust. */
const REWRITES = {
  arrowsToFunctions: 'result = (() => {}).prototype !== undefined;',
  methodsToFunctions: 'result = { method() {} }.method.prototype !== undefined;',
  asyncToFunctions: 'result = Object.getPrototypeOf(async function () {}) === Function.prototype;',
  classesToFunctions: 'class A {} result = !String(A).startsWith("class");',
  sloppyClasses: `class A { static check() { return ${IS_STRICT}; } } result = !A.check();`,
  strictScripts: `result = ${IS_STRICT};`,
  undefinedThisInScripts: 'result = this === undefined;',
  spreadToAssign: 'var copy = { ...{}, get a() { result = true; } };',
};

const ASSIGNS_FIELDS = 'class A { set a(value) { result = true; } } class B extends A { a = 1; } new B();';
const SETS_FIELDS_FIRST = 'class A { a = this.b; constructor(public b) {} } result = new A(1).a === undefined;';
const DROPS_BARE_FIELDS = 'class A { a; } result = !("a" in new A());';

/**
 * An example of each construct, and the sign that Babel has left it in for Hermes, which refuses
 * it. See `Construct` in Rust.
 * @type {Record<string, { source: string, left?: RegExp, isTypeScript?: boolean }>}
 */
const CONSTRUCTS = {
  declareField: { source: 'class A { declare a: string; }', isTypeScript: true },
  decorator: { source: 'class A { @a b() {} }' },
  exportDefaultFrom: { source: 'export a from "a";' },
  exportNamespace: { source: 'export * as a from "a";' },
  importMeta: { source: 'a(import.meta.url);', left: /\(import\.meta/ },
  mismatchedExtension: { source: 'a(<b />);', isTypeScript: true },
  regexDuplicateNames: { source: 'a(/(?<b>c)|(?<b>d)/);', left: /\(\?<b>c.*\(\?<b>d/ },
  regexModifiers: { source: 'a(/(?i:b)c/);', left: /\(\?i:b/ },
  regexSets: { source: 'a(/[[b-d]--c]/v);', left: /--c/ },
  sloppyCode: { source: 'a(010);' },
  staticBlock: { source: 'class A { static { a(); } }' },
  topLevelAwait: { source: 'export const a = await b;', left: /await b/ },
  topLevelReturn: { source: 'return;' },
  using: { source: '{ using a = b(); }', left: /using a/ },
};

/** Jest runs these natively when Babel leaves ES modules as they are. */
const NATIVE_IN_MODULES = ['importMeta', 'topLevelAwait'];

/**
 * @param {Babel} babel
 * @param {LoadedOptions | null} options
 * @returns {Compile | undefined} Nothing if Babel does not take such files.
 */
function compilerFor(babel, options) {
  if (!options) return undefined;
  /** @type {(plugins: Plugin[]) => Compile} */
  const compilerWith = (plugins) => (source) => {
    try {
      return babel.transformSync(source, { ...options, plugins, sourceMaps: false }).code;
    } catch {
      return undefined;
    }
  };
  // Without this plugin Babel writes its helpers into the probe, which then needs no package.
  const plugins = options.plugins.filter(({ key }) => key !== 'transform-runtime');
  // A plugin of the project's may insist on a file that exists.
  const candidates = [plugins, plugins.filter((plugin) => isCoveredBySwc(plugin))];
  return candidates.map(compilerWith).find((compile) => compile('a();') !== undefined);
}

/**
 * Runs a probe as Jest runs a module, and tells whether it set `result`.
 * @param {Compile} compile
 * @param {string} probe
 */
function holds(compile, probe) {
  const code = compile(probe);
  if (code === undefined) return false;
  const exports = {};
  try {
    const run = new Function('exports', 'require', 'result', `${code}\nreturn result;`);
    return run.call(exports, exports, () => ({})) === true;
  } catch {
    // Babel has left syntax that only an ES module may hold.
    return false;
  }
}

/** @param {Compile} compile */
function keepsModules(compile) {
  return /\bexport\s*(?:default|\{)/.test(compile('export default 1;') ?? '');
}

/**
 * @param {Compile} javascript
 * @param {Compile | undefined} typescript
 */
function findRefused(javascript, typescript) {
  const isNative = keepsModules(javascript);
  const refused = Object.entries(CONSTRUCTS).filter(([name, { source, left, isTypeScript }]) => {
    if (isNative && NATIVE_IN_MODULES.includes(name)) return false;
    // One list serves both languages, so it holds only what neither accepts.
    const compilers = isTypeScript ? [typescript] : [javascript, typescript];
    const available = compilers.filter((compile) => compile !== undefined);
    const isRefusedBy = (/** @type {Compile} */ compile) => {
      const code = compile(source);
      return code === undefined || left?.test(code);
    };
    return available.length > 0 && available.every(isRefusedBy);
  });
  return refused.map(([name]) => name);
}

/**
 * @param {Compile} javascript
 * @param {Compile | undefined} typescript
 */
function findBareFields(javascript, typescript) {
  if (holds(javascript, DROPS_BARE_FIELDS)) return 'dropped';
  return typescript && holds(typescript, DROPS_BARE_FIELDS) ? 'droppedInTypeScript' : 'kept';
}

/**
 * The `SyntaxConfig` under which swc's output behaves as that of the project's Babel.
 * @param {Babel} babel The project's `@babel/core`.
 * @param {(extension: string) => LoadedOptions | null} optionsFor What Babel's `loadOptions` gives
 *   for a file of the project with this extension.
 * @param {boolean} [lacksImport] Whether the project's Jest would reject an `import()`.
 */
function describeSyntax(babel, optionsFor, lacksImport) {
  const javascript = compilerFor(babel, optionsFor('.js'));
  if (!javascript) return {};
  const forTsFiles = compilerFor(babel, optionsFor('.ts'));
  const typescript = forTsFiles?.('a(b!);') === undefined ? undefined : forTsFiles;

  const rewrites = Object.entries(REWRITES)
    .filter(([, probe]) => holds(javascript, probe))
    .map(([name]) => name);
  if (typescript && holds(typescript, SETS_FIELDS_FIRST)) {
    rewrites.push('fieldsBeforeParameterProperties');
  }
  if (typescript?.('import { a } from "unused";')?.includes('unused')) {
    rewrites.push('keepUnusedImports');
  }
  if (lacksImport && !keepsModules(javascript) && /\bimport\(/.test(javascript('import("./a");') ?? '')) {
    rewrites.push('keepDynamicImports');
  }
  const jsx = javascript('a(<b />);') ?? '';
  const importSource = /["']([^"']+)\/jsx(?:-dev)?-runtime["']/.exec(jsx)?.[1];
  return {
    classicJsx: importSource === undefined && jsx.includes('createElement'),
    jsxImportSource: importSource === 'react' ? undefined : importSource,
    assignClassFields: holds(javascript, ASSIGNS_FIELDS),
    sloppyModules: holds(javascript, `export var a; result = !${IS_STRICT};`),
    bareFields: findBareFields(javascript, typescript),
    rewrites,
    refused: findRefused(javascript, typescript),
  };
}

module.exports = { describeSyntax, isCoveredBySwc };
