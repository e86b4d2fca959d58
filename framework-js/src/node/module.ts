// What tools ask about Node's loader. To steer the loader takes Node.

import { runningRegistry } from '../modules/index';
import { callerAt } from '../modules/resolver';
import { lacking } from './internal/lacking';

const builtinModules = `assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram
  diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector module net os path
  path/posix perf_hooks process punycode querystring readline readline/promises repl stream stream/consumers
  stream/promises stream/web string_decoder timers timers/promises tls tty url util util/types v8 vm worker_threads
  zlib`.split(/\s+/);

/** As under Jest, what it loads goes through the registry, and so can be mocked. */
function createRequire(from: unknown): object {
  const place = String(from);
  const caller = callerAt(place.startsWith('file://') ? decodeURIComponent(place.slice('file://'.length)) : place);
  return Object.assign((specifier: string) => runningRegistry().require(caller, specifier), {
    resolve: (specifier: string, options?: object) => runningRegistry().resolvePath(caller, specifier, options),
    cache: {},
  });
}

const { Module } = lacking('module', 'Module SourceMap runMain');

module.exports = Object.assign(
  Module!,
  lacking('module', '_load _nodeModulePaths _resolveFilename findSourceMap register syncBuiltinESMExports'),
  {
    Module,
    builtinModules,
    createRequire,
    isBuiltin: (name: string) => builtinModules.includes(name.replace(/^node:/, '')),
  },
);
