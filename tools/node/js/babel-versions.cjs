// The releases of each package for which what Argus knows of its Babel plugins holds.
// `fixtures/babel-triggers` runs the first and the last of them.
'use strict';

/** @type {Record<string, [first: string, last: string] | undefined>} */
const CHECKED = {
  '@babel/plugin-proposal-decorators': ['7.12.1', '7.29.17'],
  '@babel/plugin-transform-react-display-name': ['7.12.1', '7.29.17'],
  '@emotion/babel-plugin': ['11.0.0', '11.13.5'],
  '@expo/ui': ['56.0.26', '58.2.0'],
  '@lingui/babel-plugin-lingui-macro': ['5.0.0', '6.13.0'],
  '@react-native/babel-plugin-codegen': ['0.73.4', '0.89.1'],
  '@react-native/babel-preset': ['0.80.0', '0.89.1'],
  'babel-plugin-codegen': ['4.0.0', '4.1.5'],
  'babel-plugin-date-fns': ['2.0.0', '2.0.0'],
  'babel-plugin-dynamic-import-node': ['2.3.0', '2.3.3'],
  'babel-plugin-formatjs': ['10.2.6', '11.3.16'],
  'babel-plugin-graphql-tag': ['3.0.0', '3.3.0'],
  'babel-plugin-lodash': ['3.3.4', '3.3.4'],
  'babel-plugin-macros': ['2.8.0', '3.1.0'],
  'babel-plugin-module-resolver': ['4.0.0', '5.0.3'],
  'babel-plugin-parameter-decorator': ['1.0.16', '1.0.16'],
  'babel-plugin-preval': ['5.0.0', '5.1.0'],
  'babel-plugin-react-compiler': ['1.0.0', '1.0.0'],
  'babel-plugin-relay': ['13.0.0', '21.0.1'],
  'babel-plugin-styled-components': ['1.13.3', '2.4.0'],
  'babel-plugin-transform-define': ['2.0.0', '2.1.4'],
  'babel-plugin-transform-inline-environment-variables': ['0.4.0', '0.4.4'],
  'babel-plugin-transform-remove-console': ['6.9.0', '6.9.4'],
  'babel-plugin-transform-typescript-metadata': ['0.3.0', '0.4.0'],
  'babel-preset-expo': ['10.0.0', '59.0.6'],
  'react-native-dotenv': ['3.3.0', '5.0.0'],
  'react-native-paper': ['4.12.8', '5.15.4'],
  'react-native-reanimated': ['3.0.0', '3.19.5'],
  'react-native-worklets': ['0.4.0', '0.14.1'],
  'react-native-worklets-core': ['1.0.0', '1.6.3'],
};

/** @type {(a: string, b: string) => number} */
const compare = (a, b) => a.localeCompare(b, 'en', { numeric: true });

/** @param {string} version */
const minorOf = (version) => version.split('.', 2).join('.');

/**
 * A later patch of the last release counts too.
 * @param {{ package?: string, version?: string }} plugin
 */
function isCheckedRelease({ package: name = '', version = '' }) {
  const range = CHECKED[name];
  return range !== undefined && compare(range[0], version) <= 0 && compare(minorOf(version), minorOf(range[1])) <= 0;
}

module.exports = { CHECKED, isCheckedRelease };
