// Notes what is read of the environment, and each use of something that cannot be checked later:
// a program, a thread, native code, the network, the clock or chance.
'use strict';

const childProcess = require('node:child_process');
const crypto = require('node:crypto');
const dgram = require('node:dgram');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const util = require('node:util');
const threads = require('node:worker_threads');
const { callerFrame, isInPackage, note, notePath, unnoted, wrap } = require('./inputs.cjs');

/**
 * The native parts of compilers, whose output follows from what they are given, and of Jest's
 * resolver, whose lookups are noted where it is called.
 */
const ACCOUNTED_FOR =
  /\/node_modules\/(?:@(?:esbuild|oxc-[^/]+|rolldown|rollup|swc|unrs)\/|esbuild\/|fsevents\/|lightningcss)/;
const RUNNERS = ['exec', 'execSync', 'execFile', 'execFileSync', 'fork', 'spawn', 'spawnSync'];

const COLOUR_LIBRARY = /\/node_modules\/(?:supports-color|picocolors|chalk|colorette|kleur|debug)\//;

/**
 * These libraries ask which terminal or CI service this is. Nothing that they print is shown, so they find none.
 * @param {string | symbol} name
 */
function isAboutColour(name) {
  const mayBe =
    typeof name === 'string' && /TERM|COLOR|^DEBUG$|CI|TRAVIS|APPVEYOR|BUILD|ACTIONS|DRONE|TEAMCITY/.test(name);
  return mayBe && COLOUR_LIBRARY.test(callerFrame());
}

/** @param {NodeJS.ProcessEnv} variables */
function trackedVariables(variables) {
  /** @type {(name: string | symbol, value: unknown) => boolean} */
  const assign = (name, value) => {
    if (typeof name === 'string') note('assigned', [name, `${value}`]);
    return Reflect.set(variables, name, value);
  };
  return new Proxy(variables, {
    get(_, name) {
      if (isAboutColour(name)) return undefined;
      if (typeof name === 'string') note('variable', name);
      return Reflect.get(variables, name);
    },
    has(_, name) {
      if (isAboutColour(name)) return false;
      if (typeof name === 'string') note('variablePresence', name);
      return Reflect.has(variables, name);
    },
    // `hasOwnProperty` and `Object.keys` come here too, and never see the value.
    getOwnPropertyDescriptor(_, name) {
      if (typeof name === 'string') note('variablePresence', name);
      return Reflect.getOwnPropertyDescriptor(variables, name);
    },
    ownKeys() {
      // Babel's logger lists the variables as it loads, to find those that format its log.
      if (callerFrame().includes('/node_modules/debug/')) return [];
      note('variableNames', null);
      return Reflect.ownKeys(variables);
    },
    set: (_, name, value) => assign(name, value),
    defineProperty: (_, name, { value }) => assign(name, value),
  });
}

function trackVariables() {
  const variables = trackedVariables(process.env);
  Object.defineProperty(process, 'env', {
    get: () => variables,
    set(replacement) {
      for (const [name, value] of Object.entries(replacement)) {
        if (variables[name] !== value) variables[name] = value;
      }
    },
  });
  for (const owner of [Object, Reflect]) {
    wrap(owner, ['getOwnPropertyDescriptor', 'getOwnPropertyDescriptors'], (call, object, name) => {
      if (object === variables) {
        for (const read of name === undefined ? Object.keys(variables) : [name]) void variables[read];
      }
      return call();
    });
  }
  // These read or set variables in native code.
  wrap(os, ['homedir', 'tmpdir'], (call) => {
    for (const name of ['HOME', 'TMPDIR', 'TMP', 'TEMP']) note('variable', name);
    return call();
  });
  process.loadEnvFile &&= (file = '.env') => {
    const loaded = util.parseEnv(fs.readFileSync(file, 'utf8'));
    for (const [name, value] of Object.entries(loaded)) variables[name] ??= value;
  };
}

/** @type {(what: string) => (call: () => unknown) => unknown} */
const untracked = (what) => (call) => {
  note('untracked', what);
  return call();
};

function trackOutsiders() {
  wrap(childProcess, RUNNERS, (call, program) => {
    if (!ACCOUNTED_FOR.test(program)) note('untracked', 'runs a program');
    return unnoted(call);
  });
  wrap(process, ['dlopen'], (call, _module, file) => {
    if (!ACCOUNTED_FOR.test(file)) note('untracked', 'loads native code');
    return call();
  });
  wrap(net.Socket.prototype, ['connect'], untracked('uses the network'));
  wrap(dgram, ['createSocket'], untracked('uses the network'));
  threads.Worker = new Proxy(threads.Worker, {
    construct(target, parameters, newTarget) {
      if (!ACCOUNTED_FOR.test(callerFrame())) note('untracked', 'starts a thread');
      return unnoted(() => Reflect.construct(target, parameters, newTarget));
    },
  });
}

/** Packages time their work and name their temporary files, so only the project's code counts. */
function trackClockAndChance() {
  const noteOwnUse = () => {
    const caller = callerFrame();
    if (caller !== '' && !isInPackage(caller)) note('untracked', 'reads the clock or uses chance');
  };
  /** @param {() => unknown} call */
  const varying = (call) => {
    noteOwnUse();
    return call();
  };
  wrap(Date, ['now'], varying);
  wrap(Math, ['random'], varying);
  wrap(crypto, ['randomBytes', 'randomInt', 'randomUUID'], varying);
  globalThis.Date = new Proxy(Date, {
    apply: (target) => varying(target),
    construct(target, parameters, newTarget) {
      if (parameters.length === 0) noteOwnUse();
      return Reflect.construct(target, parameters, newTarget);
    },
  });
}

function trackProcess() {
  trackVariables();
  trackOutsiders();
  trackClockAndChance();
  // Node itself acts on these.
  for (const name of ['NODE_OPTIONS', 'NODE_PATH']) note('variable', name);
  notePath('file', process.execPath);
  // Argus adds pnpm's folder to `NODE_PATH` when there is one.
  for (let folder = process.cwd(); folder !== '/'; folder = path.dirname(folder)) {
    notePath('presence', path.join(folder, 'node_modules/.pnpm/node_modules'));
  }
}

module.exports = { ACCOUNTED_FOR, RUNNERS, trackProcess };
