// The project's Jest: its packages, and the config as it reads it.
'use strict';

const fs = require('node:fs');
/** @type {any} */
const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

/**
 * @typedef {object} Invocation
 * @property {string} cwd
 * @property {string} root
 * @property {string | null} config
 * @property {string | null} rootDir
 * @property {Record<string, unknown>} options
 * @property {string | null} platform
 * @property {{ rootDir: string, displayName: string | null }[]} projects
 */

/**
 * @typedef {object} RunSettings
 * @property {{ testNamePattern: string | null, updateSnapshots: string, randomize: boolean, seed: number }} options
 * @property {boolean} coverage
 * @property {number} workers
 */

const OLDEST_JEST = 27;

/** An error whose message says all there is to say. */
class UserError extends Error {}

/**
 * @param {string} request
 * @param {string[]} folders
 */
function resolveFrom(request, folders) {
  try {
    return require.resolve(request, { paths: folders });
  } catch {
    return undefined;
  }
}

/**
 * What a module exports by default, whether it is CommonJS, an ES module, or compiled from one.
 * @param {string} file
 * @returns {Promise<any>}
 */
async function importDefault(file) {
  const exported = (await import(pathToFileURL(file).href)).default;
  return exported?.__esModule ? exported.default : exported;
}

/**
 * The `jest` command that pnpm writes adds its hoisted packages to `NODE_PATH`, and suites rely on it.
 * @param {string} jestManifest
 */
function addHoistedPackages(jestManifest) {
  const store = /^.*\/node_modules\/\.pnpm\//.exec(jestManifest)?.[0];
  if (store === undefined) return;
  const folders = [path.resolve(jestManifest, '../..'), `${store}node_modules`, process.env.NODE_PATH];
  process.env.NODE_PATH = folders.filter(Boolean).join(path.delimiter);
  Module._initPaths();
}

/**
 * Whether `--config` names a config of Argus's own, which Jest cannot read.
 * @param {string} config
 */
function isArgusConfig(config) {
  const isJsonFile = config.endsWith('.json') && fs.existsSync(config);
  const text = isJsonFile ? fs.readFileSync(config, 'utf8') : config;
  return path.basename(config).startsWith('argus.') || /"format":\s*"argus-config"/.test(text);
}

class Project {
  /** @param {Invocation} invocation */
  constructor(invocation) {
    this.invocation = invocation;
    this.root = invocation.root;
    const jest = resolveFrom('jest/package.json', [invocation.cwd, invocation.root]);
    /** Every package that is needed here is a dependency of this one. */
    this.core = jest && resolveFrom('@jest/core/package.json', [path.dirname(jest)]);
    /** @type {string | undefined} */
    this.jestVersion = jest && require(jest).version;
    /** @type {Promise<{ globalConfig: any, configs: any[] }> | undefined} */
    this.reading = undefined;
    if (jest !== undefined) addHoistedPackages(jest);
    // The `jest` command does this before it reads the config.
    process.env.NODE_ENV ??= 'test';
  }

  /** Whether the project has a Jest that these scripts can drive. */
  get hasJest() {
    return this.core !== undefined && Number.parseInt(this.jestVersion ?? '', 10) >= OLDEST_JEST;
  }

  /**
   * One of Jest's packages, or a package that `dependent` depends on.
   * @param {string} name
   * @param {string} [dependent]
   * @returns {any}
   */
  load(name, dependent) {
    if (!this.hasJest) {
      const state = this.jestVersion
        ? `Argus needs Jest ${OLDEST_JEST} or later for that, and the project has ${this.jestVersion}`
        : `Jest is not installed in ${this.root}`;
      throw new UserError(
        `This has to run under Jest, but ${state}.\nInstall it with \`npm install --save-dev jest\`.`,
      );
    }
    const fromCore = Module.createRequire(this.core);
    return (dependent ? Module.createRequire(fromCore.resolve(dependent)) : fromCore)(name);
  }

  /**
   * The name by which Argus knows a file.
   * @param {string} file
   */
  nameOf(file) {
    return path.relative(this.root, file);
  }

  /**
   * Jest's config for the run as a whole, with Argus's choices over it.
   * @param {RunSettings} settings
   */
  async globalConfig({ options, coverage, workers }) {
    const { globalConfig } = await this.readConfigs();
    return {
      ...globalConfig,
      ci: options.updateSnapshots === 'none',
      collectCoverage: coverage,
      maxWorkers: workers,
      randomize: options.randomize,
      seed: options.seed,
      testNamePattern: options.testNamePattern ?? undefined,
      updateSnapshot: options.updateSnapshots,
    };
  }

  /**
   * Jest's config for one of Argus's projects. Projects are told apart by folder and name, and then
   * by their order.
   * @param {number} index
   */
  async projectConfig(index) {
    const { configs } = await this.readConfigs();
    const { projects, platform } = this.invocation;
    /** @type {(rootDir: string, name: unknown) => string} */
    const identify = (rootDir, name) => JSON.stringify([fs.realpathSync(rootDir), name ?? null]);
    const identities = projects.map((project) => identify(project.rootDir, project.displayName));
    const wanted = identities[index];
    const place = identities.slice(0, index).filter((identity) => identity === wanted).length;
    const alike = configs.filter((each) => identify(each.rootDir, each.displayName?.name) === wanted);
    const config = configs.length === 1 && projects.length === 1 ? configs[0] : alike[place];
    if (config === undefined) {
      throw new UserError(
        `Jest's config has no project in ${projects[index]?.rootDir}. ` +
          "Jest does not read Argus's config, so list the project in Jest's own.",
      );
    }
    if (platform === null || !config.haste.platforms?.includes('native')) return config;
    return { ...config, haste: { ...config.haste, defaultPlatform: platform } };
  }

  readConfigs() {
    const { config, cwd, options, rootDir } = this.invocation;
    /** @type {Record<string, unknown>} */
    const argv = { _: [] };
    if (config !== null && !isArgusConfig(config)) argv.config = config;
    if (rootDir !== null) argv.rootDir = rootDir;
    for (const [option, value] of Object.entries(options)) {
      const isMap = typeof value === 'object' && !Array.isArray(value);
      argv[option] = isMap ? JSON.stringify(value) : value;
    }
    // Jest would refuse the whole config over one reporter that is missing.
    Object.assign(argv, { reporters: ['default'], testResultsProcessor: '' });
    this.reading ??= this.load('jest-config')
      .readConfigs(argv, argv.projects ?? [rootDir ?? cwd])
      .catch((/** @type {Error} */ error) => {
        throw new UserError(`Jest cannot read the project's config.\n${error.message}`);
      });
    return /** @type {Promise<{ globalConfig: any, configs: any[] }>} */ (this.reading);
  }
}

module.exports = { Project, UserError, importDefault, resolveFrom };
