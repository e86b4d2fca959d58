// Runs as `node --eval`. The first argument holds the other scripts of this folder, by name.
'use strict';

/** @type {Record<string, string>} */
const sources = JSON.parse(process.argv.splice(1, 1)[0] ?? '{}');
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

load('./serve.cjs');
