// Runs as `node --eval`. The input starts with the other scripts of this folder, as JSON whose
// length in bytes is the first argument.
'use strict';

const text = Buffer.alloc(Number(process.argv.splice(1, 1)[0]));
for (let filled = 0; filled < text.length; ) {
  const count = require('node:fs').readSync(0, text, filled, text.length - filled, null);
  if (count === 0) process.exit(1);
  filled += count;
}

/** @type {Record<string, string>} */
const sources = JSON.parse(text.toString());
/** @type {Map<string, { exports: unknown }>} */
const loaded = new Map();

/** @param {string} name */
function load(name) {
  const source = sources[name];
  if (source === undefined) return require(name);
  let script = loaded.get(name);
  if (script === undefined) {
    loaded.set(name, (script = { exports: {} }));
    new Function('module', 'require', source)(script, load);
  }
  return script.exports;
}

load.cache = require.cache;
load('./serve.cjs');
