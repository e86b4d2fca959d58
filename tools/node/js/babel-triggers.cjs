// What a file must hold for a plugin to change it. A file that meets no plugin's trigger is left
// to swc. Each trigger is a necessary condition: too wide a one costs time, and never a verdict.
'use strict';

const { shortName } = require('./babel-config.cjs');
const { isCheckedRelease } = require('./babel-versions.cjs');

/**
 * A file meets a trigger if it holds one of `texts`, and matches `pattern`, and `acceptsFile`
 * accepts its path. A part that is absent is met by every file.
 * @typedef {{ texts?: string[], pattern?: string, isOwnOnly?: boolean,
 *   acceptsFile?: (file: string) => unknown }} Trigger
 * @typedef {import('./babel-config.cjs').Plugin} Plugin
 */

/** @type {Trigger[]} */
const EVERY_FILE = [{}];
/** @type {Trigger[]} */
const NO_FILE = [];

/** @param {string[]} texts */
const anyOf = (...texts) => [{ texts }];

/**
 * A string literal with one of these values, as a directive or a specifier is.
 * @param {string[]} values
 */
const quoted = (...values) => anyOf(...values.flatMap((value) => [`'${value}'`, `"${value}"`]));

const STARTS_MEMBER_OR_EXPRESSION =
  /(?<=(?:^|[\n\r{};(,=:?[&|>]|\*\/|\b(?:await|default|export|extends|new|return|yield))[ \t]*@)/;
const NOT_IN_COMMENT = /(?<!(?:^|\n)[ \t]*(?:\*[ \t]|\/\/|\/\*)(?:(?!\*\/).)*@)/;
const DECORATOR = [
  {
    texts: ['@'],
    pattern: `@${STARTS_MEMBER_OR_EXPRESSION.source}${NOT_IN_COMMENT.source} *[\\w$(\\u0080-\\uffff]`,
  },
];
const JSX = { texts: ['/>', '</'] };
const IMPORT_META = { texts: ['meta'], pattern: /import\s*\.\s*meta/.source };
const GESTURE = { texts: ['Gesture'], pattern: /\bGesture\s*[./]\s*[\w*/]|\buse\w*Gesture\b/.source };

/** @param {any} options */
function worklets(options) {
  if (options.bundleMode || options.substituteWebPlatformChecks) return EVERY_FILE;
  const directives = [...quoted('worklet'), ...anyOf('__workletClass', '__workletContextObject')];
  const takersOfWorklets = anyOf(
    'createAnimatedPropAdapter',
    'createShareable',
    'createWorkletRuntime',
    'executeOnUIRuntimeSync',
    'registerCustomSerializable',
    'runOnRuntime',
    'runOnUI',
    'scheduleOnRuntime',
    'scheduleOnUI',
    'useAnimatedGestureHandler',
    'useAnimatedProps',
    'useAnimatedReaction',
    'useAnimatedScrollHandler',
    'useAnimatedStyle',
    'useDerivedValue',
    'useFrameCallback',
    'useHandler',
    'useWorkletCallback',
    'withCallback',
    'withDecay',
    'withRepeat',
    'withSpring',
    'withTiming',
  );
  const transitions = { texts: ['SharedTransition'] };
  // The plugin adds a warning to `style={{ width: size.value }}`.
  const inlineStyles = {
    texts: ['.value', '. value'],
    pattern: /style\s*=\s*\{[^]*?:[^:;]*\. ?value[\s)]*[,}/]/.source,
  };
  return [...directives, ...takersOfWorklets, GESTURE, transitions, inlineStyles];
}

/** @param {any} options */
function reactCompiler({ compilationMode = 'infer', sources }) {
  const directives = anyOf('use memo', 'use forget');
  /** @type {Record<string, Trigger[]>} */
  const byMode = {
    annotation: directives,
    infer: [...directives, JSX, { pattern: /\buse[A-Z0-9]|\b(?:component|hook)\s+\w+\s*[(<]/.source }],
  };
  /** @param {string} file */
  const isListed = (file) => sources.some((/** @type {string} */ part) => file.includes(part));
  const scope = sources ? { acceptsFile: typeof sources === 'function' ? sources : isListed } : { isOwnOnly: true };
  return (byMode[compilationMode] ?? EVERY_FILE).map((trigger) => ({ ...trigger, ...scope }));
}

/**
 * For a plugin whose options name what it replaces, such as `process.env.EXPO_OS`.
 * @param {object} options
 */
function namedInOptions(options) {
  return Object.keys(options).map((name) => {
    const operand = /^typeof (\w+)$/.exec(name)?.[1];
    if (operand !== undefined) return { texts: [operand], pattern: `typeof[\\s(]+${operand}` };
    return { texts: [name.split('.').at(-1) ?? name] };
  });
}

/** @param {any} options */
function dotenv({ moduleName = '@env' }) {
  return [{ texts: [moduleName] }, { texts: ['process'], pattern: /process\s*(?:\.\s*env|[[/])/.source }];
}

/** @typedef {Record<string, Trigger[] | ((options: any) => Trigger[])>} Table */

const STANDARD_PACKAGES = new RegExp(
  '^(?:@babel/.*|@react-native/babel-preset|metro-react-native-babel-preset|babel-preset-expo' +
    '|flow-parser|babel-plugin-(?:jest-hoist|syntax-hermes-parser|transform-flow-enums))$',
);

/** @type {(plugin: Plugin) => boolean} Only these are believed, when they say by their name what they do. */
const isStandard = (plugin) => STANDARD_PACKAGES.test(plugin.package ?? '');

/**
 * By the name that a standard plugin gives itself.
 * @type {Table}
 */
const BY_KEY = {
  // It acts on `'use client'` only for a server, where other plugins take every file to Babel.
  'expo-client-references': quoted('use server', 'use dom'),
  'expo-define-globals': namedInOptions,
  'expo-environment-restricted-imports-plugin': quoted('server-only', 'client-only'),
  'expo-import-meta-transform': [IMPORT_META],
  'expo-inline-manifest-plugin': anyOf('APP_MANIFEST'),
  'expo-inline-or-reference-env-vars': anyOf('EXPO_PUBLIC_'),
  'expo-lazy-class-properties': DECORATOR,
  'expo-lazy-decorators': DECORATOR,
  'expo-lazy-private-methods': DECORATOR,
  'expo-lazy-private-property-in-object': DECORATOR,
  'expo-router': anyOf('EXPO_PROJECT_ROOT', 'EXPO_ROUTER_', 'EXPO_PUBLIC_USE_STATIC'),
  'expo-server-data-loaders': [{ texts: ['loader'], pattern: /\bexport\b[^;]*\bloader\b/.source }],
  'expo-server-metadata': anyOf('generateMetadata'),
  'expo-use-dom-directive': quoted('use dom'),
  'expo-widgets': quoted('widget'),
  // These work around faults of the engine, which swc's output avoids too.
  'fix-hermes-v1-async-arrow-non-simple-params': NO_FILE,
  'fix-hermes-v1-async-arrow-rest-pattern': NO_FILE,
  'fix-hermes-v1-class-in-finally': NO_FILE,
  'fix-hermes-v1-super-in-object-accessor': NO_FILE,
  'proposal-decorators': DECORATOR,
  'transform-react-display-name': [
    {
      texts: ['createClass', 'createReactClass'],
      pattern: /(?:\.\s*|\[['"])createClass\b(?!\s*\.)|createReactClass\s*[(<]/.source,
    },
  ],
  'warn-on-deep-imports': anyOf('react-native/'),
};

/**
 * By the short name of a plugin's package.
 * @type {Table}
 */
const BY_PACKAGE = {
  '@emotion': ({ importMap }) => [
    ...(importMap ? EVERY_FILE : anyOf('@emotion/', 'withComponent')),
    { texts: ['css'], pattern: /\bcss\s*=/.source },
  ],
  '@expo/ui': anyOf('@expo/ui'),
  '@lingui/lingui-macro': anyOf('@lingui/'),
  // It keeps the export `Commands` for itself, in any file.
  '@react-native/codegen': [
    {
      texts: ['codegenNativeComponent'],
      pattern: /\bexport\s*(?:\/|default[\s(]*(?:\/|codegenNativeC\w+\s*[(</]))/.source,
    },
    { texts: ['Commands'], pattern: /\bexport\b/.source },
  ],
  codegen: anyOf('codegen'),
  'date-fns': anyOf('date-fns'),
  'dynamic-import-node': [{ texts: ['import'], pattern: /\bimport\s*[(/]/.source }],
  formatjs: (options) => [
    ...anyOf('formatMessage', 'defineMessage', 'Formatted', '$t', 'defaultMessage'),
    ...anyOf(...(options.additionalFunctionNames ?? []), ...(options.additionalComponentNames ?? [])),
  ],
  'graphql-tag': (options) =>
    options.importSources ? anyOf(...options.importSources) : anyOf('graphql-tag', '@apollo/client'),
  lodash: (options) => anyOf('lodash', ...[options.id ?? []].flat()),
  macros: (options) => (options.isMacrosName ? EVERY_FILE : anyOf('.macro', '/macro')),
  'parameter-decorator': DECORATOR,
  preval: anyOf('preval'),
  'react-compiler': reactCompiler,
  'react-native-dotenv': dotenv,
  'react-native-paper': anyOf('react-native-paper'),
  'react-native-reanimated': worklets,
  'react-native-worklets': worklets,
  'react-native-worklets-core': [...quoted('worklet'), GESTURE],
  relay: anyOf('graphql'),
  'styled-components': (options) => [
    ...anyOf('styled'),
    ...(options.topLevelImportPaths ? EVERY_FILE : [{ texts: ['css'], pattern: /\bcss\s*=/.source }]),
  ],
  'transform-define': namedInOptions,
  'transform-inline-environment-variables': anyOf('process'),
  'transform-remove-console': anyOf('console'),
  'transform-typescript-metadata': DECORATOR,
};

/**
 * By the type of a node that the source must spell out, and that no standard plugin makes.
 * @type {[RegExp, Trigger[]][]}
 */
const BY_NODE_TYPE = [
  [/^JSX/, [JSX]],
  [/^(?:Class|StaticBlock)/, anyOf('class')],
  [/^Decorator$/, DECORATOR],
  [/^(?:TaggedTemplateExpression|TemplateElement|TemplateLiteral)$/, anyOf('`')],
  [/^MetaProperty$/, [IMPORT_META, ...anyOf('new.target')]],
  [/^BigIntLiteral$/, [{ pattern: /[\da-fA-F]n\b/.source }]],
  [/^DebuggerStatement$/, anyOf('debugger')],
  [/^(?:TSEnumDeclaration|EnumDeclaration)$/, anyOf('enum')],
  [/^BindExpression$/, anyOf('::')],
  [/^DoExpression$/, anyOf('do')],
];

/**
 * A plugin that is not known can only act on the nodes that it visits.
 * @param {Plugin} plugin
 */
function triggersOfVisitor({ visitor, pre, post, parserOverride, generatorOverride }) {
  if (pre || post || parserOverride || generatorOverride) return EVERY_FILE;
  // Babel marks a visitor with keys such as `_exploded`.
  const types = Object.keys(visitor).filter((type) => !type.startsWith('_'));
  const found = types.flatMap((type) => BY_NODE_TYPE.find(([name]) => name.test(type))?.[1] ?? EVERY_FILE);
  return [...new Set(found)];
}

/** @param {Plugin} plugin */
function entryOf(plugin) {
  const packageName = shortName(plugin.package ?? '');
  // Argus counts coverage itself, whatever that plugin would do.
  if (packageName === 'istanbul') return NO_FILE;
  if (!isCheckedRelease(plugin)) return undefined;
  if (isStandard(plugin) && Object.hasOwn(BY_KEY, plugin.key)) return BY_KEY[plugin.key];
  return Object.hasOwn(BY_PACKAGE, packageName) ? BY_PACKAGE[packageName] : undefined;
}

/** @type {(plugin: Plugin) => boolean} */
const hasKnownTriggers = (plugin) => entryOf(plugin) !== undefined;

/** These run the project's own code, or may hash a path. */
const USES_PATHS = /^(?:@emotion|codegen|formatjs|macros|preval|relay|styled-components)$/;

/** @type {(plugin: Plugin) => boolean} Whether its output for a moved checkout differs only in quoted paths. */
const onlyQuotesPaths = (plugin) =>
  isStandard(plugin) || (hasKnownTriggers(plugin) && !USES_PATHS.test(shortName(plugin.package ?? '')));

/**
 * A file needs the plugin if it meets one of these.
 * @param {Plugin} plugin
 * @returns {Trigger[]}
 */
function triggersOf(plugin) {
  const known = entryOf(plugin) ?? triggersOfVisitor(plugin);
  return typeof known === 'function' ? known(plugin.options) : known;
}

module.exports = { EVERY_FILE, hasKnownTriggers, isStandard, onlyQuotesPaths, triggersOf };
