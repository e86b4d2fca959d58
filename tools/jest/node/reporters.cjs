// Runs the project's `reporters` and `testResultsProcessor`. One that throws stops no other.
'use strict';

const path = require('node:path');
const { UserError, importDefault, resolveFrom } = require('./project.cjs');
const { addResult, emptyResults, toReport, toTestResult } = require('./test-results.cjs');

/** @typedef {import('./project.cjs').Project} Project */
/**
 * @typedef {object} Plan
 * @property {[name: string, options: object][]} reporters
 * @property {string | null} processor
 * @property {import('./project.cjs').RunSettings} settings
 */

/** @type {Record<string, string>} */
const JESTS_OWN = { 'github-actions': 'GitHubActionsReporter', summary: 'SummaryReporter' };

/** @type {Map<any, string>} The name of each reporter that has not thrown. */
const reporters = new Map();
/** @type {string[]} */
const errors = [];
/** @type {{ path: string, context: { config: any } }[]} */
let tests = [];
let results = emptyResults(0);
/** @type {string | null} */
let processor = null;

/**
 * @param {string} subject
 * @param {any} error
 */
function noteError(subject, error) {
  errors.push(`${subject} failed: ${error instanceof UserError ? error.message : (error?.stack ?? error)}`);
}

/**
 * @param {Project} project
 * @param {string} module
 */
function loadModule(project, module) {
  const file = resolveFrom(module, [project.root, project.invocation.cwd]);
  if (file === undefined) throw new UserError('it was not found; install it, or take it out of the config');
  return importDefault(file);
}

/**
 * Calls the first of `methods` that each reporter has.
 * @param {string[]} methods
 * @param {unknown[]} parameters
 */
async function notify(methods, ...parameters) {
  for (const [reporter, name] of reporters) {
    const method = methods.find((each) => typeof reporter[each] === 'function');
    try {
      if (method !== undefined) await reporter[method](...parameters);
    } catch (error) {
      reporters.delete(reporter);
      noteError(`the reporter ${name}`, error);
    }
  }
}

/**
 * Without Jest, a reporter gets the little that Argus knows of each config.
 * @param {Project} project
 * @param {number} index
 */
async function contextOf(project, index) {
  if (project.hasJest) return { config: await project.projectConfig(index) };
  const { rootDir, displayName: name } = project.invocation.projects[index] ?? {};
  return { config: { rootDir, displayName: name ? { name, color: 'white' } : undefined } };
}

/**
 * @param {Project} project
 * @param {{ plan: Plan, files: { project: number, name: string }[] }} message
 */
async function runStarted(project, { plan, files }) {
  process.on('uncaughtException', (error) => noteError('a reporter', error));
  processor = plan.processor;
  results = emptyResults(files.length);
  const contexts = new Map();
  for (const index of new Set(files.map((file) => file.project))) {
    contexts.set(index, await contextOf(project, index));
  }
  tests = files.map((file) => ({
    context: contexts.get(file.project),
    path: path.resolve(project.root, file.name),
  }));
  const known = project.hasJest ? await project.globalConfig(plan.settings) : { rootDir: project.root };
  const globalConfig = { ...known, reporters: plan.reporters };
  for (const [module, options] of plan.reporters) {
    const name = path.isAbsolute(module) ? project.nameOf(module) : module;
    try {
      const own = JESTS_OWN[module];
      const Reporter = own ? project.load('@jest/reporters')[own] : await loadModule(project, module);
      reporters.set(new Reporter(globalConfig, options, { firstRun: true, previousSuccess: true }), name);
    } catch (error) {
      noteError(`the reporter ${name}`, error);
    }
  }
  await notify(['onRunStart'], results, { estimatedTime: 0, showStatus: false });
}

/** @type {Set<number>} */
const started = new Set();

/**
 * @param {Project} _project
 * @param {{ index: number }} message
 */
async function fileStarted(_project, { index }) {
  // A file that moves from Hermes to Jest starts twice.
  if (started.has(index)) return;
  started.add(index);
  await notify(['onTestFileStart', 'onTestStart'], tests[index]);
}

/**
 * @param {Project} project
 * @param {{ index: number } & import('./test-results.cjs').FinishedFile} message
 */
async function fileFinished(project, message) {
  // A cached file never started.
  await fileStarted(project, message);
  const test = tests[message.index];
  const result = toTestResult(message, project.root, test?.context.config);
  for (const each of result.testResults) {
    if (each.status !== 'pending') await notify(['onTestCaseResult'], test, each);
  }
  addResult(results, result);
  await notify(['onTestFileResult', 'onTestResult'], test, result, results);
}

/**
 * @param {Project} project
 * @param {{ totals: Record<string, any> }} question
 * @returns {Promise<object>} `Response` of `tools/core`.
 */
async function runFinished(project, { totals }) {
  Object.assign(results, totals, { testResults: results.testResults });
  if (results.coverageMap && project.hasJest) {
    const { createCoverageMap } = project.load('istanbul-lib-coverage', '@jest/reporters');
    results.coverageMap = createCoverageMap(results.coverageMap);
  }
  await notify(['onRunComplete'], new Set(tests.map((test) => test.context)), results);

  const objections = [];
  for (const [reporter, name] of reporters) {
    const error = reporter.getLastError?.();
    if (error) objections.push(`The reporter ${name} fails the run: ${error.message ?? error}`);
  }
  if (processor === null) return { objections, errors };
  try {
    const processed = (await (await loadModule(project, processor))(results)) ?? results;
    if (totals.success && !processed.success) objections.push('`testResultsProcessor` fails the run.');
    return { objections, errors, processed: toReport(processed) };
  } catch (error) {
    noteError('`testResultsProcessor`', error);
    return { objections, errors };
  }
}

module.exports = { fileFinished, fileStarted, runFinished, runStarted };
