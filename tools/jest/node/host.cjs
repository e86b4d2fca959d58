// Takes Argus's messages, one line of JSON each, on descriptor 3. `src/host.rs` is the other end.
// A message either asks, and gets one answer, or only tells.
'use strict';

const net = require('node:net');
const readline = require('node:readline');
const { runHooks } = require('./hooks.cjs');
const { Project, UserError } = require('./project.cjs');
const reporters = require('./reporters.cjs');
const { runFiles } = require('./run.cjs');

/** @typedef {(event: unknown) => void} Emit */
/** @typedef {(project: Project, question: any, emit: Emit, stop: AbortSignal) => unknown} Handler */

/** @type {Record<string, Handler>} */
const HANDLERS = { ...reporters, leave, runFiles, runHooks };

const socket = new net.Socket({ fd: 3 });
const stop = new AbortController();
/** @type {Project | undefined} */
let project;
let handling = Promise.resolve();

/**
 * Rust's strings cannot hold half of a surrogate pair.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === 'string' ? Buffer.from(value).toString() : value;
}

/** @param {object} message */
function send(message) {
  socket.write(`${JSON.stringify(message, wellFormed)}\n`);
}

/** Lets the process end by itself, once it has nothing left to do. */
function leave() {
  socket.unref();
}

/**
 * @param {Project} opened
 * @param {{ ask?: string, tell?: string }} message
 */
async function handle(opened, message) {
  const handler = /** @type {Handler} */ (HANDLERS[message.ask ?? message.tell ?? '']);
  const answer = await handler(opened, message, (event) => send({ event }), stop.signal);
  if (message.ask !== undefined) send({ answer: answer ?? null });
}

/**
 * Messages are handled one after another, except for the one that stops the current one.
 * @param {string} line
 */
function receive(line) {
  const message = JSON.parse(line);
  const opened = project;
  if (opened === undefined) project = new Project(message);
  else if (message.tell === 'stop') stop.abort();
  else handling = handling.then(() => handle(opened, message)).catch(refuse);
}

/** @param {any} error */
function refuse(error) {
  send({ error: String(error instanceof UserError ? error.message : (error?.stack ?? error)) });
}

/** Argus is gone, so nobody else would end Jest's workers, which are in this process's group. */
function endGroup() {
  process.kill(-process.pid, 'SIGKILL');
}

const lines = readline.createInterface({ input: socket });
lines.on('line', receive);
lines.on('close', endGroup);
lines.on('error', endGroup);
