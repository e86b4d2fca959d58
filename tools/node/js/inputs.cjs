// Notes what the project's code depends on, so that Argus can reuse an answer for as long as none
// of that changes. The `track-*` scripts make the notes.
'use strict';

const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { foreignLines } = require('./errors.cjs');

/**
 * What was asked of a path: its content, whether it is a file or a folder, the names in it, or
 * where its links lead.
 * @typedef {'file' | 'presence' | 'listing' | 'realPath'} PathKind
 * @typedef {'variable' | 'variablePresence' | 'variableNames' | 'assigned' | 'untracked'} OtherKind
 */

/** @type {Set<string>} */
const pending = new Set();
/** @type {Set<string>} */
const reported = new Set();
let isPaused = true;
let ignored = '\0';

function startNoting() {
  isPaused = false;
}

/**
 * @param {PathKind | OtherKind} kind
 * @param {unknown} detail
 */
function note(kind, detail) {
  if (isPaused) return;
  const line = JSON.stringify({ [kind]: detail });
  if (kind === 'assigned') {
    // The last value counts, so a repeated one moves to the end.
    pending.delete(line);
    pending.add(line);
  } else if (!reported.has(line)) {
    pending.add(line);
  }
}

/**
 * @param {PathKind} kind
 * @param {unknown} file A descriptor is passed over, as opening it was noted.
 */
function notePath(kind, file) {
  if (isPaused) return;
  const name = file instanceof URL ? fileURLToPath(file) : file;
  const whole = typeof name === 'string' || Buffer.isBuffer(name) ? path.resolve(name.toString()) : undefined;
  if (whole !== undefined && !`${whole}/`.startsWith(ignored)) note(kind, whole);
}

/** @param {string} folder A cache, whose entries follow from what is noted anyway. */
function ignoreFolder(folder) {
  ignored = `${folder}/`;
}

/**
 * Runs `action` without noting what it reads, for a caller that accounts for it in another way.
 * @template T
 * @param {() => T} action
 */
function unnoted(action) {
  const wasPaused = isPaused;
  isPaused = true;
  try {
    return action();
  } finally {
    isPaused = wasPaused;
  }
}

/**
 * Drops the note of a file whose source came with the question, as the bundler knows when that
 * changes. A later read notes it again.
 * @param {string} file
 */
function forget(file) {
  if (require.cache[file] === undefined) pending.delete(JSON.stringify({ file }));
}

/** @returns {import('./protocol').Note[]} Those that are new since the last call. */
function takeNotes() {
  const lines = [...pending];
  for (const line of lines) reported.add(line);
  pending.clear();
  return lines.map((line) => JSON.parse(line));
}

/**
 * Puts `around` in front of those of the named functions that `owner` has.
 * @param {any} owner
 * @param {string[]} names
 * @param {(call: () => any, ...parameters: any[]) => unknown} around
 */
function wrap(owner, names, around) {
  for (const name of names) {
    const original = owner[name];
    if (typeof original !== 'function') continue;
    /** @this {unknown} @param {unknown[]} parameters */
    const wrapper = function (...parameters) {
      return around(() => original.apply(this, parameters), ...parameters);
    };
    owner[name] = Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
  }
}

/** The line of the stack for the nearest caller that is in a file of the project's or of a package. */
function callerFrame() {
  return foreignLines(new Error().stack).find((frame) => /[( ](?:file:\/\/)?\//.test(frame)) ?? '';
}

/** @param {string} file */
function isInPackage(file) {
  return file.includes('/node_modules/');
}

module.exports = {
  callerFrame,
  forget,
  ignoreFolder,
  isInPackage,
  note,
  notePath,
  startNoting,
  takeNotes,
  unnoted,
  wrap,
};
