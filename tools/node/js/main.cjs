// Handles Argus's requests, one line of JSON each way on descriptor 3. `src/protocol.rs` lists them.
'use strict';

const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { syncBuiltinESMExports } = require('node:module');
const { send, socket } = require('./channel.cjs');
const { describe } = require('./errors.cjs');
const { startNoting, takeNotes } = require('./inputs.cjs');
const { importFile } = require('./modules.cjs');
const { trackFiles } = require('./track-files.cjs');
const { collectImports, trackModules } = require('./track-modules.cjs');
const { trackProcess } = require('./track-process.cjs');

/** @import { Handlers } from './types' */

/** While a request is being handled, Node ends as soon as it has nothing to wait for. */
const NEVER = /** @type {Promise<never>} */ (new Promise(() => {}));

/** @type {Handlers} */
const handlers = {
  ...require('./babel-compile.cjs'),
  ...require('./babel-plan.cjs'),
  ...require('./checkout.cjs'),
  ...require('./environment.cjs'),
  ...require('./jest-config.cjs'),
  ...require('./jest-hooks.cjs'),
  ...require('./jest-project.cjs'),
  ...require('./jest-reporters.cjs'),
  ...require('./jest-run.cjs'),
  ...require('./metro-compile.cjs'),
  ...require('./metro-config.cjs'),
  ...require('./metro-resolve.cjs'),
  ...require('./resolver-rules.cjs'),
  ...require('./resolver.cjs'),
  ...require('./snapshots.cjs'),
  ...require('./transformers.cjs'),
  ...require('./vitest.cjs'),
  track({ variables }) {
    Object.assign(process.env, variables);
    // Printing reads variables, on which only Node's own colours depend.
    process.removeAllListeners('warning').stdout.write('');
    startNoting();
    trackFiles();
    trackModules();
    trackProcess();
    syncBuiltinESMExports();
  },
  runCommand({ script, arguments: given, variables }) {
    Object.assign(process.env, variables);
    process.argv = [process.execPath, script, ...given];
    return importFile(script).then(() => NEVER);
  },
  leave({ withinMs }) {
    setTimeout(() => process.exit(), withinMs).unref();
    return NEVER;
  },
};

/** @type {string | undefined} Of a request that gets no reply, it is kept for the next that does. */
let error;

/** @type {(verb: 'ask' | 'tell', name: keyof Handlers, request: any) => Promise<void>} */
async function handle(verb, name, request) {
  let reply;
  // A promise that never settles must not leave Argus waiting.
  socket.unref();
  try {
    if (error === undefined) reply = await handlers[name](request);
  } catch (thrown) {
    error = describe(thrown);
  }
  socket.ref();
  if (verb === 'tell') return;
  collectImports();
  send({ notes: takeNotes() });
  try {
    send(error === undefined ? { reply: reply ?? null } : { error });
  } catch (thrown) {
    // A config may hold what JSON cannot.
    send({ error: describe(thrown) });
  }
  error = undefined;
}

/** Argus is gone, so nobody else would end Jest's workers. They are in this group, if it is one. */
function end() {
  try {
    process.kill(-process.pid, 'SIGKILL');
  } finally {
    process.exit(1);
  }
}

// The scripts are all loaded, and Argus may be killed before it can remove them.
fs.rmSync(__dirname, { recursive: true, force: true });
// The `jest` command does this before it reads the config.
process.env.NODE_ENV ??= 'test';
let handling = Promise.resolve();
const lines = createInterface({ input: socket }).on('close', end).on('error', end);
lines.on('line', (line) => {
  const [verb, [name, request]] = JSON.parse(line);
  if (name === 'stopFiles') handlers.stopFiles(request);
  else handling = handling.then(() => handle(verb, name, request));
});
