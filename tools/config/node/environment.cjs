// Finds out what Jest's `testEnvironment` does.
'use strict';

const { loadWith } = require('./modules.cjs');

/** @typedef {{ rootDir: string, module: string, options: Record<string, any> }} Named */

/**
 * An environment's export conditions, and what else it changes about the one that it extends.
 * @param {Named} question
 */
async function environment({ rootDir, module, options }) {
  /** @type {Set<string>} */
  const changes = new Set();
  /** @type {(base: string, defaults: string[]) => unknown} */
  const standIn = (base, defaults) => {
    class Base {
      base = base;
      moduleMocker = {};
      customExportConditions = options.customExportConditions ?? defaults;
      get global() {
        changes.add('globals');
        return {};
      }
      exportConditions() {
        return this.customExportConditions;
      }
    }
    return { __esModule: true, default: Base, TestEnvironment: Base };
  };
  const Environment = await loadWith(rootDir, [`jest-environment-${module}`, module], {
    'jest-environment-node': standIn('node', ['node', 'node-addons']),
    'jest-environment-jsdom': standIn('jsdom', ['browser']),
  });
  const projectConfig = { rootDir, testEnvironmentOptions: options };
  const instance = new Environment({ projectConfig, globalConfig: {} }, { docblockPragmas: {} });
  for (const method of ['setup', 'teardown', 'handleTestEvent']) {
    if (method in instance) changes.add(`${method}()`);
  }
  return { base: instance.base, conditions: instance.exportConditions(), changes: [...changes] };
}

module.exports = { environment };
