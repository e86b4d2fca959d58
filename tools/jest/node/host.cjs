// Answers Argus's questions, one line of JSON each, on descriptor 3. `src/host.rs` is the other end.
'use strict';

const net = require('node:net');
const readline = require('node:readline');
const { runHooks } = require('./hooks.cjs');
const { Project, UserError } = require('./project.cjs');
const { runFiles } = require('./run.cjs');

/** @typedef {(event: unknown) => void} Emit */
/** @typedef {(project: Project, question: any, emit: Emit, stop: AbortSignal) => unknown} Handler */

/** @type {Record<string, Handler>} */
const HANDLERS = { runFiles, runHooks };

const socket = new net.Socket({ fd: 3 });
const stop = new AbortController();
/** @type {Project | undefined} */
let project;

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

/** @param {string} line */
async function receive(line) {
  const message = JSON.parse(line);
  if (project === undefined) {
    project = new Project(message);
  } else if (message.ask === 'stop') {
    stop.abort();
  } else {
    const handler = /** @type {Handler} */ (HANDLERS[message.ask]);
    const answer = await handler(project, message, (event) => send({ event }), stop.signal);
    send({ answer: answer ?? null });
  }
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
lines.on('line', (line) => receive(line).catch(refuse));
lines.on('close', endGroup);
lines.on('error', endGroup);
