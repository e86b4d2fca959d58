// Turns the text of a V8 error into a `Failure` of `tools/core`.
'use strict';

const path = require('node:path');

/** @typedef {import('./project.cjs').Project} Project */
/** @typedef {{ path: string, line: number, column: number }} Location */
/** @typedef {{ source: { function: string | null, location: Location } }} Frame */

const FRAME = /^\s+at /;
const PLACED_FRAME = /^\s+at (?:async )?(?:(.+?) \()?(\/.+):(\d+):(\d+)\)?$/;
const JEST_ITSELF = /\/node_modules\/(?:@jest\/[^/]+|jest(?:-[^/]+)?|expect)\/build\//;

/**
 * The frames that lie in a file, without Node's and Jest's own.
 * @param {Project} project
 * @param {string[]} lines
 * @returns {Frame[]}
 */
function parseFrames(project, lines) {
  return lines.flatMap((text) => {
    const [, name, file, line, column] = PLACED_FRAME.exec(text) ?? [];
    if (file === undefined || JEST_ITSELF.test(file) || path.dirname(file) === __dirname) return [];
    const location = { path: project.nameOf(file), line: Number(line), column: Number(column) };
    const isNamed = name !== undefined && !name.endsWith('<anonymous>');
    return [{ source: { function: isNamed ? name : null, location } }];
  });
}

/**
 * @param {Project} project
 * @param {string} text A message, and then its stack.
 */
function parseFailure(project, text) {
  const lines = text.trimEnd().split('\n');
  const stackStart = lines.findLastIndex((line) => !FRAME.test(line)) + 1;
  return {
    message: lines.slice(0, stackStart).join('\n'),
    stack: parseFrames(project, lines.slice(stackStart)),
  };
}

/**
 * An error may have lost its class on the way from a worker, and its stack may lack its message.
 * @param {Project} project
 * @param {any} error
 */
function describeError(project, error) {
  const message = String(error?.message ?? error);
  const stack = String(error?.stack ?? '');
  return parseFailure(project, stack.includes(message) ? stack : `${message}\n${stack}`);
}

module.exports = { describeError, parseFailure, parseFrames };
