// The project's Jest: its packages, and the config as it reads it.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { findFirst, packageThrough, requireFrom } = require('./modules.cjs');

const OLDEST_JEST = 27;

/** What `openJest` has said. */
const run = /** @type {import('./protocol').Invocation & { jestVersion?: string, hasJest: boolean }} */ ({});
/** @type {string | undefined} Every package that is needed here is a dependency of this one. */
let core;
/** @type {Promise<any> | undefined} */
let reading;
/** @type {any} What `chooseProject` has found. */
let chosen;

/** @param {import('./protocol').OpenJest} request */
function openJest({ invocation }) {
  const jest = packageThrough(invocation.cwd, ['jest']) ?? packageThrough(invocation.root, ['jest']);
  const jestVersion = jest && requireFrom(jest)('./package.json').version;
  core = Number.parseInt(jestVersion) >= OLDEST_JEST ? jest && packageThrough(jest, ['@jest/core']) : undefined;
  Object.assign(run, invocation, { jestVersion, hasJest: core !== undefined });
}

/**
 * One of Jest's packages, or a package that `dependent` depends on.
 * @type {(name: string, ...dependent: string[]) => any}
 */
function load(name, ...dependent) {
  if (core !== undefined) return requireFrom(packageThrough(core, dependent) ?? core)(name);
  const state = run.jestVersion
    ? `Argus needs Jest ${OLDEST_JEST} or later for that, and the project has ${run.jestVersion}`
    : `Jest is not installed in ${run.root}`;
  throw new Error(`This has to run under Jest, but ${state}.\nInstall it with \`npm install --save-dev jest\`.`);
}

/** @type {(file: string) => string} The name by which Argus knows a file. */
const nameOf = (file) => path.relative(run.root, file);

/**
 * Whether `--config` names a config of Argus's own, which Jest cannot read.
 * @param {string} config
 */
function isArgusConfig(config) {
  const isJsonFile = config.endsWith('.json') && fs.existsSync(config);
  const text = isJsonFile ? fs.readFileSync(config, 'utf8') : config;
  return path.basename(config).startsWith('argus.') || /"format":\s*"argus-config"/.test(text);
}

/**
 * The options that the `jest` command makes of its arguments. Each release keeps its parser in another file.
 * @param {string[]} words
 */
function parseArguments(words) {
  const folder = packageThrough(run.cwd, ['jest', 'jest-cli']) ?? run.root;
  const file = findFirst(folder, ['./build/run.js', './build/cli/index.js', './build/index.js']);
  return requireFrom(folder)(file).buildArgv(words);
}

/** @param {string[]} [words] */
async function readConfigs(words = []) {
  const { cwd, flags, rootDir } = run;
  const { config = run.config, ...argv } = words.length > 0 ? await parseArguments(words) : { _: [] };
  if (config !== null && !isArgusConfig(config)) argv.config = config;
  if (rootDir !== null) argv.rootDir = rootDir;
  for (const [option, value] of Object.entries(flags)) {
    argv[option] = typeof value === 'object' && !Array.isArray(value) ? JSON.stringify(value) : value;
  }
  // Jest would refuse the whole config over one reporter that is missing.
  Object.assign(argv, { reporters: ['default'], testResultsProcessor: '' });
  return load('jest-config')
    .readConfigs(argv, argv.projects ?? [rootDir ?? cwd])
    .catch((/** @type {Error} */ error) => {
      throw new Error(`Jest cannot read the project's config.\n${error.message}`);
    });
}

/** Jest's config for the run as a whole, with Argus's choices over it. */
async function globalConfig() {
  if (!run.hasJest) return { rootDir: run.root };
  return {
    ...(await (reading ??= readConfigs())).globalConfig,
    ci: run.options.updateSnapshots === 'none',
    collectCoverage: run.coverage,
    maxWorkers: run.workers,
    randomize: run.options.randomize,
    seed: run.options.seed,
    testNamePattern: run.options.testNamePattern ?? undefined,
    updateSnapshot: run.options.updateSnapshots,
  };
}

/** @type {(folder: string, displayName: unknown) => string} */
const identify = (folder, displayName) => JSON.stringify([fs.realpathSync(folder), displayName ?? null]);

/** @type {(configs: any[], identity: string | undefined) => any[]} */
const knownAs = (configs, identity) =>
  configs.filter((each) => identify(each.rootDir, each.displayName?.name) === identity);

/** @param {import('./protocol').ChooseProject} request */
async function chooseProject({ test, arguments: words, variables }) {
  Object.assign(process.env, variables);
  const { configs, globalConfig: shared } = await (reading = readConfigs(words));
  let alike = configs.length === 1 ? configs : knownAs(configs, run.projects.map((each) => identify(...each))[0]);
  if (alike.length > 1) {
    const { SearchSource } = load('@jest/core');
    alike = alike.filter((/** @type {unknown} */ config) => new SearchSource({ config }).isTestFilePath(test));
  }
  if (alike.length !== 1) {
    throw new Error(
      `${alike.length} projects of Jest's config could be this suite's. Give each its own \`displayName\`, and run \`argus sync\`.`,
    );
  }
  [chosen] = alike;
  /** @param {string} option */
  const hooks = (option) => [chosen[option], shared[option]].filter(Boolean).map((module) => ({ module, project: 0 }));
  return { setups: hooks('globalSetup'), teardowns: hooks('globalTeardown') };
}

/**
 * Jest's config for one of Argus's projects, or without Jest the little that Argus knows of it.
 * Projects are told apart by folder and name, and then by their order.
 * @param {number} index
 */
async function projectConfig(index) {
  const [rootDir, name] = run.projects[index] ?? [];
  if (!run.hasJest) return { rootDir, displayName: name ? { name, color: 'white' } : undefined };
  /** @type {any[]} */
  const configs = (await (reading ??= readConfigs())).configs;
  const identities = run.projects.map((project) => identify(...project));
  const place = identities.slice(0, index).filter((identity) => identity === identities[index]).length;
  const isAlone = configs.length === 1 && identities.length === 1;
  const config = chosen ?? (isAlone ? configs[0] : knownAs(configs, identities[index])[place]);
  if (config === undefined) {
    throw new Error(
      `Jest's config has no project in ${rootDir}. Jest does not read Argus's config, so list the project in Jest's own.`,
    );
  }
  if (run.platform === null || !config.haste.platforms?.includes('native')) return config;
  return { ...config, haste: { ...config.haste, defaultPlatform: run.platform } };
}

/**
 * Jest's `Test` for each file. Only the projects that have a file here get a context.
 * @param {import('./protocol').TestFile[]} files
 * @param {(config: unknown) => unknown} createContext
 */
async function testsOf(files, createContext) {
  const contexts = new Map();
  for (const index of new Set(files.map((file) => file.project))) {
    contexts.set(index, await createContext(await projectConfig(index)));
  }
  return files.map((file) => ({ context: contexts.get(file.project), path: path.resolve(run.root, file.name) }));
}

module.exports = { chooseProject, globalConfig, load, nameOf, openJest, projectConfig, run, testsOf };
