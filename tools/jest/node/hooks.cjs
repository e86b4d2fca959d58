// Runs `globalSetup` and `globalTeardown`.
'use strict';

const { UserError, importDefault, resolveFrom } = require('./project.cjs');

/** @typedef {import('./project.cjs').Project} Project */
/** @typedef {import('./project.cjs').RunSettings} RunSettings */
/** @typedef {{ module: string, project: number }} Hook */

/**
 * Jest's transformers compile the hook if there is a Jest. Otherwise Node loads it as it is.
 * @param {Project} project
 * @param {string} file
 * @param {number} index
 * @param {RunSettings} settings
 */
async function runHook(project, file, index, settings) {
  /** @type {(hook: unknown, ...configs: unknown[]) => unknown} */
  const call = (hook, ...configs) => {
    if (typeof hook !== 'function') throw new UserError('it must export a function');
    return hook(...configs);
  };
  if (!project.hasJest) {
    const rootDir = project.invocation.projects[index]?.rootDir;
    await call(await importDefault(file), { rootDir: project.root }, { rootDir });
    return;
  }
  const globalConfig = await project.globalConfig(settings);
  const config = await project.projectConfig(index);
  const transformer = await project.load('@jest/transform').createScriptTransformer(config);
  await transformer.requireAndTranspileModule(file, (/** @type {unknown} */ hook) => call(hook, globalConfig, config));
}

/**
 * Runs each module once, however many projects name it.
 * @param {Project} project
 * @param {{ option: string, hooks: Hook[], settings: RunSettings }} question
 * @returns {Promise<Record<string, string | null>>} The variables that were set, or removed.
 */
async function runHooks(project, { option, hooks, settings }) {
  const before = { ...process.env };
  /** @type {Set<string>} */
  const done = new Set();
  for (const hook of hooks) {
    const folder = project.invocation.projects[hook.project]?.rootDir ?? project.root;
    const file = resolveFrom(hook.module, [folder]);
    if (file === undefined) {
      throw new UserError(`\`${option}\` names ${hook.module}, which was not found`);
    }
    if (done.has(file)) continue;
    done.add(file);
    try {
      await runHook(project, file, hook.project, settings);
    } catch (/** @type {any} */ error) {
      const reason = error instanceof UserError ? error.message : (error?.stack ?? error);
      throw new UserError(`\`${option}\` (${project.nameOf(file)}) failed: ${reason}`);
    }
  }
  const names = Object.keys({ ...before, ...process.env });
  const changed = names.filter((name) => process.env[name] !== before[name]);
  return Object.fromEntries(changed.map((name) => [name, process.env[name] ?? null]));
}

module.exports = { runHooks };
