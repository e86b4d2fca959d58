// The one way to learn anything from outside the VM: ask, and wait for Argus to answer.

import { withClockStopped } from '../loop/clock';
import type { Line, Program } from '../program';
import type { QuestionKind } from '../wire';
import { dictionary } from './primordials';
import { jsonString } from './serialize';

let line: Line;
/** A stock V1 is run again with each answer, which will not do for a question that has an effect. */
export let canWait: boolean;
/** The answers that this VM has waited for since its last write. */
let recent = dictionary<unknown>();

/** What the test has done to the disk. */
export const writes = {
  /** A file that was missing may now be there. */
  haveHappened: false,
  /** One was outside its own temporary folders, so no link and no module can be taken as it was. */
  outdateModules: false,
};

export function installAsking(program: Program): void {
  line = program.line;
  canWait = program.settings.vm.host !== null || program.settings.replySegment !== null;
  program.ask = ask;
}

function waitFor(kind: QuestionKind, subject: string, detail: string): unknown {
  const question = '{"kind":"' + kind + '","subject":' + jsonString(subject) + ',"detail":' + jsonString(detail) + '}';
  const reply = withClockStopped(() => line.exchange(question));
  if (reply[1]) writes.outdateModules = true;
  return reply[0];
}

/** `QuestionKind` in `tools/core` says what the subject and the detail are. */
export function ask(kind: QuestionKind, subject: string, detail: string): unknown {
  if (kind === 'write') {
    writes.haveHappened = true;
    recent = dictionary();
    return waitFor(kind, subject, detail);
  }
  const isOutdated = writes.outdateModules && (kind === 'module' || kind === 'link' || kind === 'context');
  const offered = isOutdated ? undefined : line.recall(kind, subject, detail);
  if (offered !== undefined) return offered;
  if (kind === 'read' || kind === 'environment') return waitFor(kind, subject, detail);
  return (recent[kind + ':' + subject + '\0' + detail] ??= waitFor(kind, subject, detail));
}

/** The numbers of the answers that came in advance and were used. They are inputs of the result. */
export function usedAnswers(): ArrayLike<number> {
  return line.used;
}
