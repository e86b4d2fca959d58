// Turns Jest's result for a file into `ReportedFile` of `src/reported.rs`.
'use strict';

const { describeCoverage } = require('./coverage.cjs');
const { describeError, parseFailure, parseFrames } = require('./failures.cjs');

/** @typedef {import('./project.cjs').Project} Project */

/**
 * @param {Project} project
 * @param {any} test
 * @param {string} file
 */
function describeTest(project, test, file) {
  /** @type {(text: unknown) => unknown} */
  const parse = (text) => parseFailure(project, String(text));
  return {
    ancestors: test.ancestorTitles,
    title: test.title,
    status: ['passed', 'failed', 'todo'].includes(test.status) ? test.status : 'skipped',
    durationMs: wholeMilliseconds(test.duration),
    passingAssertions: test.numPassingAsserts ?? 0,
    failures: test.status === 'failed' ? test.failureMessages.map(parse) : [],
    retriedFailures: (test.retryReasons ?? []).map(parse),
    location: test.location && { ...test.location, path: project.nameOf(file) },
  };
}

/**
 * Where a log came from: the project's own code if that is in the stack.
 * @param {Project} project
 * @param {string} stack
 */
function originOf(project, stack) {
  const places = parseFrames(project, stack.split('\n')).map((frame) => frame.source.location);
  return places.find((place) => !place.path.includes('node_modules/')) ?? places[0];
}

/**
 * A test that fakes the clock can make a duration negative, or no number at all.
 * @param {unknown} duration
 */
function wholeMilliseconds(duration) {
  return Number.isFinite(duration) ? Math.max(0, Math.round(Number(duration))) : 0;
}

/**
 * What makes Jest fail a file, apart from its tests.
 * @param {Project} project
 * @param {any} result
 */
function errorsOf(project, result) {
  if (result.testExecError) return [describeError(project, result.testExecError)];
  if (result.testResults.length === 0) {
    return [parseFailure(project, 'Your test suite must contain at least one test.')];
  }
  if (result.leaks) return [parseFailure(project, 'Jest found that this file leaks memory.')];
  return [];
}

/**
 * @param {Project} project
 * @param {any} result
 * @param {any} globalConfig
 */
async function describeFile(project, result, globalConfig) {
  const { added, matched, uncheckedKeys, unmatched, updated } = result.snapshot;
  const unchecked = globalConfig.updateSnapshot === 'all' ? 'removed' : 'obsolete';
  return {
    jestVersion: project.jestVersion,
    durationMs: wholeMilliseconds(result.perfStats.end - result.perfStats.start),
    tests: result.testResults.map((/** @type {unknown} */ test) => describeTest(project, test, result.testFilePath)),
    errors: errorsOf(project, result),
    logs: (result.console ?? []).map((/** @type {any} */ entry) => ({
      kind: entry.type,
      text: String(entry.message),
      location: originOf(project, String(entry.origin)),
    })),
    snapshots: { added, matched, unmatched, updated, [unchecked]: uncheckedKeys, failsOnObsolete: true },
    ...(await describeCoverage(project, result.coverage ?? {})),
  };
}

/**
 * For a file that did not load, or whose worker died.
 * @param {Project} project
 * @param {unknown} error
 */
function describeFileFailure(project, error) {
  return {
    jestVersion: project.jestVersion,
    durationMs: 0,
    tests: [],
    errors: [describeError(project, error)],
    logs: [],
    snapshots: {},
    coverage: {},
    coverageMaps: {},
  };
}

module.exports = { describeFile, describeFileFailure };
