// A package with native code throws as it loads when nothing has mocked that code.

/** By each error that has stopped a module, whether the first module that it stopped has native code. */
const firstStopped = new Map<unknown, boolean>();

export function noteLoadFailure(error: unknown, hasNativeCode: boolean): void {
  if (!firstStopped.has(error)) firstStopped.set(error, hasNativeCode);
}

/** A missing global, function or module is missing on a device too. */
export function isForWantOfNativeCode(error: unknown): boolean {
  if (firstStopped.get(error) !== true || !(error instanceof Error) || 'code' in error) return false;
  return !/^Property '.+' doesn't exist|^undefined (?:is not a f|cannot be used)|^The app /.test(error.message);
}
