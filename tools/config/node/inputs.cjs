// Notes each file and environment variable that the project's code reads, so that Argus can reuse
// an answer for as long as none of them changes.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
/** @type {any} */
const Module = require('node:module');
const path = require('node:path');
const { fileURLToPath } = require('node:url');

/** Starts each line that is meant for Argus. Anything else on the output is the project's own. */
const MARK = '\u001eargus ';

/** @type {Set<string>} */
const pending = new Set();
/** @type {Set<string>} */
const reported = new Set();
let isPaused = false;

/**
 * @param {'file' | 'listing' | 'variable' | 'assigned' | 'untracked'} kind
 * @param {unknown} detail
 */
function note(kind, detail) {
  const line = JSON.stringify({ [kind]: detail });
  if (!isPaused && (kind === 'assigned' || !reported.has(line))) pending.add(line);
}

/**
 * @param {'file' | 'listing'} kind
 * @param {unknown} file
 */
function notePath(kind, file) {
  const name = file instanceof URL ? fileURLToPath(file) : file;
  if (typeof name === 'string') note(kind, wellFormed(path.resolve(name)));
}

/** @param {string} text */
function wellFormed(text) {
  return Buffer.from(text).toString();
}

/**
 * Drops the note of a file that was only read. A later read notes it again.
 * @param {string} file
 */
function forget(file) {
  if (Module._cache[file] === undefined) pending.delete(JSON.stringify({ file }));
}

function flush() {
  process.stdout.write([...pending].map((line) => `\n${MARK}${line}`).join(''));
  for (const line of pending) reported.add(line);
  pending.clear();
}

/**
 * @param {any} owner
 * @param {string[]} names
 * @param {(call: () => unknown, ...parameters: any[]) => unknown} around
 */
function wrap(owner, names, around) {
  for (const name of names) {
    const original = owner[name];
    /** @this {unknown} @param {unknown[]} parameters */
    const wrapper = function (...parameters) {
      return around(() => original.apply(this, parameters), ...parameters);
    };
    owner[name] = Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
  }
}

function trackFiles() {
  /** @type {(kind: 'file' | 'listing') => (call: () => unknown, file: unknown) => unknown} */
  const noting = (kind) => (call, file) => {
    notePath(kind, file);
    return call();
  };
  const reads = ['readFile', 'stat', 'lstat', 'access', 'readlink'];
  wrap(fs, [...reads, ...reads.map((name) => `${name}Sync`), 'existsSync'], noting('file'));
  wrap(fs.promises, reads, noting('file'));
  wrap(fs, ['readdir', 'readdirSync', 'opendir', 'opendirSync'], noting('listing'));
  wrap(fs.promises, ['readdir', 'opendir'], noting('listing'));
  /** @type {(call: () => unknown, file: unknown, flags?: unknown) => unknown} */
  const opening = (call, file, flags = 'r') => {
    if (typeof flags === 'function' || flags === 'r' || flags === 0) notePath('file', file);
    return call();
  };
  wrap(fs, ['open', 'openSync'], opening);
  wrap(fs.promises, ['open'], opening);
}

/** Where a package is looked for matters too: it may be installed, or its link may move. */
function trackPackages() {
  wrap(Module, ['_resolveFilename'], (call, request, parent, _isMain, options) => {
    const name = /^(?:@[^/]+\/)?[^./#][^/]*/.exec(request)?.[0];
    const isOwn = !parent?.filename?.includes('/node_modules/');
    const noteCandidates = () => {
      if (request.startsWith('.') && parent?.filename) {
        notePath('listing', path.dirname(path.resolve(parent.filename, '..', request)));
      }
      notePackage();
    };
    const notePackage = () => {
      if (name === undefined || Module.isBuiltin(request)) return;
      for (const folder of options?.paths?.flatMap(Module._nodeModulePaths) ??
        parent?.paths ??
        []) {
        notePath('file', path.join(folder, name));
        notePath('file', path.join(folder, name, 'package.json'));
      }
    };
    try {
      const file = call();
      if (isOwn) notePackage();
      if (!Module.isBuiltin(request)) notePath('file', file);
      return file;
    } catch (error) {
      noteCandidates();
      throw error;
    }
  });
}

function trackVariables() {
  /** @param {string | symbol} name */
  const read = (name) => typeof name === 'string' && note('variable', name);
  process.env = new Proxy(process.env, {
    get: (variables, name) => (read(name), Reflect.get(variables, name)),
    has: (variables, name) => (read(name), Reflect.has(variables, name)),
    set(variables, name, value) {
      if (typeof name === 'string') note('assigned', [name, wellFormed(`${value}`)]);
      return Reflect.set(variables, name, value);
    },
    ownKeys(variables) {
      // Loggers list the variables as they load. Only the project's own code is taken at its word.
      const caller = new Error().stack?.split('\n').find((frame) => frame.includes('/')) ?? '';
      if (!/node_modules|node:/.test(caller)) note('untracked', 'lists the environment');
      return Reflect.ownKeys(variables);
    },
  });
  // Node's own goes around both the file system's module and the proxy.
  process.loadEnvFile &&= (file = '.env') => {
    const loaded = require('node:util').parseEnv(fs.readFileSync(file, 'utf8'));
    for (const [name, value] of Object.entries(loaded)) process.env[name] ??= value;
  };
}

function trackPrograms() {
  wrap(childProcess, ['exec', 'execSync', 'execFile', 'execFileSync', 'spawnSync'], (call) => {
    note('untracked', 'runs a program');
    return call();
  });
  // A helper such as esbuild inherits every variable, and reads none that matters.
  wrap(childProcess, ['spawn'], (call) => {
    isPaused = true;
    try {
      return call();
    } finally {
      isPaused = false;
    }
  });
}

function track() {
  trackFiles();
  trackPackages();
  trackVariables();
  trackPrograms();
  Module.syncBuiltinESMExports();
}

let tracksImports = false;

/** Call it before `import()`. It is not part of `track` as older Nodes start a thread for it. */
function trackImports() {
  if (tracksImports) return;
  tracksImports = true;
  if (Module.registerHooks) {
    Module.registerHooks({
      /** @type {(specifier: string, context: unknown, next: Function) => unknown} */
      resolve(specifier, context, next) {
        try {
          const found = next(specifier, context);
          if (found.url.startsWith('file:')) notePath('file', new URL(found.url));
          return found;
        } catch (/** @type {any} */ error) {
          // An optional import: the file may be there next time.
          if (error?.url) notePath('file', new URL(error.url));
          throw error;
        }
      },
    });
    return;
  }
  const hooks = `
    import { writeSync } from 'node:fs';
    import { fileURLToPath } from 'node:url';
    function note(url) {
      if (!url?.startsWith('file:')) return;
      const line = JSON.stringify({ file: fileURLToPath(url) });
      writeSync(1, '\\n' + ${JSON.stringify(MARK)} + line + '\\n');
    }
    export async function resolve(specifier, context, next) {
      try {
        const found = await next(specifier, context);
        note(found.url);
        return found;
      } catch (error) {
        note(error?.url);
        throw error;
      }
    }`;
  isPaused = true;
  Module.register(`data:text/javascript,${encodeURIComponent(hooks)}`);
  isPaused = false;
}

module.exports = { MARK, flush, forget, notePath, track, trackImports, wellFormed };
