// Turns Istanbul's coverage into the counters and maps of `tools/core`.
'use strict';

/** @typedef {import('./project.cjs').Project} Project */
/** @typedef {{ line?: number, column?: number | null }} Point */
/** @typedef {{ start: Point, end: Point }} Range */

/**
 * Istanbul leaves the place of an absent `else` empty, and after a source map, the end of a line.
 * @param {Range} range
 * @param {Range} [whole] Stands in for an empty range.
 */
function completeRange(range, whole = range) {
  const { start, end } = range.start.line === undefined ? whole : range;
  /** @type {(point: Point) => Point} */
  const complete = ({ line, column }) => ({
    line: line ?? 1,
    column: Number.isFinite(column) ? column : (start.column ?? 0),
  });
  return { start: complete(start), end: complete(end) };
}

/** @param {any} file */
function mapOf(file) {
  return {
    statements: Object.values(file.statementMap).map((range) => completeRange(range)),
    functions: Object.values(file.fnMap).map((site) => ({
      name: site.name,
      declaration: completeRange(site.decl),
      body: completeRange(site.loc),
    })),
    branches: Object.values(file.branchMap).map((site) => ({
      kind: site.type,
      range: completeRange(site.loc),
      arms: site.locations.map((/** @type {Range} */ arm) => completeRange(arm, site.loc)),
    })),
  };
}

/**
 * A transformer other than Babel, such as `ts-jest`, has its output counted and not the source.
 * @param {Project} project
 * @param {Record<string, any>} coverage
 * @returns {Promise<any[]>}
 */
async function inSources(project, coverage) {
  const files = Object.values(coverage);
  if (!files.some((file) => file.inputSourceMap)) return files;
  const { createCoverageMap } = project.load('istanbul-lib-coverage', '@jest/reporters');
  const { createSourceMapStore } = project.load('istanbul-lib-source-maps', '@jest/reporters');
  const mapped = await createSourceMapStore().transformCoverage(createCoverageMap(coverage));
  return mapped.files().map((/** @type {string} */ file) => mapped.fileCoverageFor(file));
}

/**
 * @param {Project} project
 * @param {Record<string, any>} istanbul One test file's coverage, by source file.
 */
async function describeCoverage(project, istanbul) {
  /** @type {Record<string, number[]>} */
  const coverage = {};
  /** @type {Record<string, unknown>} */
  const coverageMaps = {};
  for (const file of await inSources(project, istanbul)) {
    const name = project.nameOf(file.path);
    coverage[name] = [file.s, file.f, file.b].flatMap((counts) => Object.values(counts).flat());
    coverageMaps[name] = mapOf(file);
  }
  return { coverage, coverageMaps };
}

module.exports = { describeCoverage };
