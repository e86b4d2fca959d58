// The way out for tooling that reaches for what only Node has.

import { noteNeedsNode } from '../channel/notes';
import { RealError } from '../channel/primordials';

/**
 * Sends the test file to Jest, and stops the caller. The note is printed first, so catching the
 * error changes nothing. `what` names the thing that was asked for, such as `net.connect()`.
 */
export function needsNode(what: string): never {
  noteNeedsNode(what);
  throw new RealError(what + ' needs Node, so this test file cannot run on Hermes.');
}
