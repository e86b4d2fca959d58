// The part of Node's `process` that test tools use. It names no Node version, so that libraries
// take the branch that they take on a device.

import { noteLog } from '../channel/notes';
import { performanceNow } from '../loop/clock';
import { nextTick } from '../loop/loop';
import { filenameOf } from '../modules/paths';
import type { Settings } from '../wire';
import { reportUncaught } from '../runner/state';
import { createEnv } from './env';
import { needsNode } from './needs-node';

const NODE_NAMES: Record<string, string> = { macos: 'darwin', aarch64: 'arm64', x86_64: 'x64' };

/** What `os` tells. As under Jest, a test's changes to `process` do not reach it. */
export let machine: { platform: unknown; arch: unknown; env: Record<string, unknown> };

function createStream(kind: 'stdout' | 'stderr'): object {
  return {
    isTTY: false,
    write(chunk: unknown, ...rest: unknown[]): boolean {
      noteLog(kind, String(chunk));
      const callback = rest[rest.length - 1];
      if (typeof callback === 'function') nextTick(callback as () => void);
      return true;
    },
  };
}

function hrtime(since: readonly [number, number] = [0, 0]): [number, number] {
  const nanoseconds = Math.round(performanceNow() * 1e6) - since[0] * 1e9 - since[1];
  return [Math.floor(nanoseconds / 1e9), nanoseconds % 1e9];
}
hrtime.bigint = (): bigint => BigInt(Math.round(performanceNow() * 1e6));

function exit(code?: number): never {
  const error = new Error(`process.exit(${code ?? ''}) was called. A test may not end the process.`);
  // Catching the error must not hide the call.
  reportUncaught(error);
  throw error;
}

/** The framework emits nothing on `process`; a test may. */
function createEmitter(): object {
  type Listener = (...args: unknown[]) => void;
  let entries: { event: unknown; listener: Listener; once: boolean }[] = [];
  const adder = (once: boolean) =>
    function add(this: unknown, event: unknown, listener: Listener): unknown {
      entries = [...entries, { event, listener, once }];
      return this;
    };
  function remove(this: unknown, event: unknown, listener?: Listener): unknown {
    entries = entries.filter((it) => it.event !== event || (listener ?? it.listener) !== it.listener);
    return this;
  }
  const listeners = (event: unknown): Listener[] => entries.filter((it) => it.event === event).map((it) => it.listener);
  return {
    on: adder(false),
    addListener: adder(false),
    once: adder(true),
    off: remove,
    removeListener: remove,
    removeAllListeners: remove,
    listeners,
    listenerCount: (event: unknown) => listeners(event).length,
    // There is no limit to raise.
    setMaxListeners(this: unknown): unknown {
      return this;
    },
    getMaxListeners: () => Infinity,
    emit(event: unknown, ...args: unknown[]): boolean {
      const due = listeners(event);
      entries = entries.filter((it) => it.event !== event || !it.once);
      for (const listener of due) listener(...args);
      return due.length > 0;
    },
  };
}

export function createNodeProcess({ config, env, machine: names }: Settings): Record<PropertyKey, unknown> {
  const runner: Record<string, string> = config.dialect === 'vitest' ? { VITEST: 'true' } : { JEST_WORKER_ID: '1' };
  const [platform, arch] = names.map((name) => NODE_NAMES[name] ?? name);
  machine = { platform, arch, env: createEnv({ ...env }) };
  const process = {
    ...createEmitter(),
    env: createEnv({ NODE_ENV: 'test', ...runner, ...env }),
    argv: ['hermes', 'argus'],
    platform,
    arch,
    version: '',
    versions: {},
    stdout: createStream('stdout'),
    stderr: createStream('stderr'),
    cwd: () => filenameOf(''),
    chdir: () => needsNode('process.chdir()'),
    cpuUsage: () => needsNode('process.cpuUsage()'),
    kill: () => needsNode('process.kill()'),
    memoryUsage: () => needsNode('process.memoryUsage()'),
    emitWarning: (warning: unknown) => noteLog('stderr', `${String(warning)}\n`),
    exit,
    hrtime,
    nextTick,
    uptime: () => performanceNow() / 1000,
  };
  return Object.defineProperties(process, { platform: { writable: false }, arch: { writable: false } });
}
