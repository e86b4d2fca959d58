// The way out for tooling that reaches for what only Node has.

import { noteFailure, noteNeedsNode } from '../channel/notes';
import { RealError, each } from '../channel/primordials';
import { describeThrown } from '../channel/thrown';
import { matcherState } from '../expect/state';
import { fileErrors, root } from '../runner/state';
import { testsOf } from '../runner/tree';
import { callerRole } from './caller-role';

/** The names of Node's modules that the app has imported. */
const importedByApp: string[] = [];
let hasLeft = false;

export function noteAppImport(specifier: string): void {
  importedByApp.push(specifier.replace(/^node:/, ''));
}

/** Sends the test file to Jest, whoever is calling. What has failed so far stays failed. */
export function leaveForJest(what: string): void {
  if (hasLeft) return;
  hasLeft = true;
  each(fileErrors, noteFailure);
  each(testsOf(root), (test) => each(test.failures, noteFailure));
  each(matcherState.suppressedErrors, (error) => noteFailure(describeThrown(error, undefined)));
  noteNeedsNode(what);
}

/** The note is printed first, so catching the error changes nothing. */
export function stopForJest(what: string): never {
  leaveForJest(what);
  throw new RealError(what + ' needs Node, so this test file cannot run on Hermes.');
}

/** The app can also hand a function on, to a timer, a promise or a test. Then it is not on the stack. */
function mayBeForApp(what: string): boolean {
  const role = callerRole();
  // A request connects in a later turn, for whoever made it.
  if (role === undefined) return what.endsWith('()') || importedByApp.some((name) => name.startsWith('http'));
  return role === 'app' || importedByApp.some((name) => what.startsWith(name + '.'));
}

/** `what` names the thing that was asked for, such as `net.connect()`. */
export function needsNode(what: string): never {
  // What the app lacks on a device must fail here, and would pass under Jest.
  if (!mayBeForApp(what)) return stopForJest(what);
  throw new RealError(
    what +
      " needs Node, and the app's code called it or may have handed it on. A device has no Node.\n" +
      'If only a test uses it, call it from a function of the test.',
  );
}
