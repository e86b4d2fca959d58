// A package with native code throws as it loads when nothing has mocked that code.

import { lacksFunction, missingGlobal } from '../engine/errors';

/** By each error that has stopped a module, whether the first module that it stopped has native code. */
const firstStopped = new Map<unknown, boolean>();

export function noteLoadFailure(error: unknown, hasNativeCode: boolean): void {
  if (!firstStopped.has(error)) firstStopped.set(error, hasNativeCode);
}

/** A missing global, function or module is missing on a device too. */
export function isForWantOfNativeCode(error: unknown): boolean {
  if (firstStopped.get(error) !== true || !(error instanceof Error) || 'code' in error) return false;
  const { message } = error;
  return missingGlobal(message) === undefined && !lacksFunction(message) && !message.startsWith('The app ');
}
