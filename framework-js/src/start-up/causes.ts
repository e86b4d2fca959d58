// Whether an error in start-up is one that a device would have too.

import { lacksFunction, missingGlobal } from '../engine/errors';
import { NODE_GLOBALS } from '../node/globals';
import type { Cause } from '../wire';

/** Code that ships reads these too, and no native module installs them. */
const OF_OTHER_RUNTIMES =
  /^(?:__dirname|__filename|document|location|localStorage|sessionStorage|indexedDB|WebAssembly|SharedArrayBuffer|Atomics|FinalizationRegistry|Iterator|Temporal)$/;

export function packageOf(path: string): string | undefined {
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1];
}

/** `hasUsedNative` is about the module that threw. `nativePackages` have native code, or have used some. */
export function causeOf(error: unknown, hasUsedNative: boolean, nativePackages: ReadonlySet<unknown>): Cause {
  const { message = '', stack = '' } = error instanceof Error ? error : {};
  // A missing module is reported apart, and start-up goes on as it does without native code.
  if ((error as { code?: unknown } | null)?.code === 'MODULE_NOT_FOUND') return 'nativeCode';
  const frames = stack.split('\n').filter((line) => /^\s+at /.test(line) && !/argus:|\(native\)/.test(line));
  const isInOwnCode = packageOf(frames[0] ?? '') === undefined;
  const isNative = hasUsedNative || frames.some((frame) => nativePackages.has(packageOf(frame)));
  const name = missingGlobal(message);
  if (name !== undefined) {
    // A package's native code may install any global of its own.
    const isKnown = name in NODE_GLOBALS || OF_OTHER_RUNTIMES.test(name);
    return isKnown || isInOwnCode || !isNative ? { missing: name } : 'nativeCode';
  }
  // Native code has every function.
  if (lacksFunction(message) && (isInOwnCode || !isNative)) return { missing: '' };
  return isNative ? 'nativeCode' : 'other';
}
