// What tools ask about Node's loader. To steer the loader takes Node.

import { isNodeBuiltin } from '../modules/builtins';
import { lacking } from './internal/lacking';

const BUILT_IN = `assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
  domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
  stream string_decoder timers tls tty url util v8 vm worker_threads zlib`;

const { Module } = lacking('module', 'Module');
const { resolve } = lacking('createRequire()', 'resolve');

/** A module often makes one at its top and never uses it, so only a use is refused. */
function createRequire(): object {
  const { require: load } = lacking('createRequire()', 'require');
  return Object.assign(load!, { resolve, cache: {} });
}

module.exports = Object.assign(
  Module!,
  lacking('module', '_load _nodeModulePaths _resolveFilename findSourceMap register syncBuiltinESMExports'),
  { Module, builtinModules: BUILT_IN.split(/\s+/), createRequire, isBuiltin: isNodeBuiltin },
);
