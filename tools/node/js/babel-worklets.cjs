// Reads the installed Worklets plugin's lists, so that Argus's own pass can stand in for it.
'use strict';

const fs = require('node:fs');
const vm = require('node:vm');
const { isCheckedRelease } = require('./babel-versions.cjs');

/**
 * @import { Plugin } from './babel-config.cjs'
 * @import { Taker, WorkletRules } from './protocol'
 */

/** The pass follows these, or they change nothing that it makes. */
const KNOWN_OPTIONS = new Set([
  'disableInlineStylesWarning',
  'globals',
  'processNestedWorklets',
  'relativeSourceLocation',
  'strictGlobal',
]);
const RELEASE = /prod|release|stag[ei]/i;
/** A list at the top level of one of the modules in the plugin's bundle. */
const LIST = /^ {4}(?:var |exports2\.)(\w+) = (?:\/\* @__PURE__ \*\/ )?((?:new (?:Set|Map)\()?\[[^]*?\]\)?);$/gm;

/**
 * The bundle exports none of them. Each is evaluated when it is read, since one may spread another.
 * @param {string} source
 * @returns {Record<string, any>}
 */
function listsIn(source) {
  const lists = vm.createContext({});
  for (const [, name = '', list = ''] of source.matchAll(LIST)) {
    const get = () => vm.runInContext(list.replaceAll(/\b(?:exports2|\w+_\d+)\./g, ''), lists);
    Object.defineProperty(lists, name, { get, configurable: true });
  }
  return lists;
}

/** @type {(...lists: (Iterable<string> | undefined)[]) => string} */
const names = (...lists) => lists.flatMap((list) => Array.from(list ?? [])).join(' ');

/** @param {Record<string, any>} lists */
function takersIn(lists) {
  /** @type {Record<string, Partial<Taker>>} */
  const takers = {};
  const places = lists.reanimatedFunctionArgsToWorkletize;
  for (const name of lists.reanimatedFunctionHooks) (takers[name] ??= {}).functions = [...places.get(name)];
  for (const name of lists.reanimatedObjectHooks) (takers[name] ??= {}).objects = [...places.get(name)];
  for (const [name, { argIndex, keys }] of lists.configPropertiesToWorkletize ?? []) {
    (takers[name] ??= {}).config = [argIndex, keys && names(keys)];
  }
  return /** @type {Record<string, Taker>} */ (takers);
}

/**
 * Undefined for another plugin, and where only this one can do what it is asked to.
 * @param {Plugin} plugin
 * @param {string} envName
 * @returns {WorkletRules | undefined}
 */
function workletRules(plugin, envName) {
  const { definedIn: file, options, version = '' } = plugin;
  if (plugin.package !== 'react-native-worklets' || file === undefined || !isCheckedRelease(plugin)) return undefined;
  const isPlain =
    Object.keys(options).every((name) => KNOWN_OPTIONS.has(name) || !options[name]) &&
    ![envName, process.env.BABEL_ENV, process.env.NODE_ENV].some((name) => RELEASE.test(name ?? '')) &&
    process.env.REANIMATED_JEST_SHOULD_MOCK_VERSION === undefined;
  const source = fs.readFileSync(file, 'utf8');
  const lists = listsIn(source);
  if (!isPlain || lists.notCapturedIdentifiers === undefined) return undefined;
  const isStrict = options.strictGlobal && source.includes('strictGlobal');
  return {
    version,
    freeGlobals: isStrict
      ? null
      : names(lists.notCapturedIdentifiers, lists.notCapturedIdentifiers_DEPRECATED, options.globals),
    freeVariables: names(lists.outsideBindingsToCaptureFromGlobalScope, lists.internalBindingsToCaptureFromGlobalScope),
    takers: takersIn(lists),
    gestures: names(lists.gestureHandlerGestureObjects),
    gestureCallbacks: names(lists.gestureHandlerBuilderMethods),
    animations: names(lists.LayoutAnimations),
    animationModifiers: names(lists.LayoutAnimationsChainableMethods),
    animationCallbacks: names(lists.LayoutAnimationsCallbacks),
    followsPropertyValues: /tryProcessingNode|forEachWorkletizableObjectProperty/.test(source),
    mayLackClosure: source.includes('no-worklet-closure'),
    hasArrayClosures: source.includes('arrayPattern'),
  };
}

module.exports = { workletRules };
