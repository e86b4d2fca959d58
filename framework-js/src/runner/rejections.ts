// Promises that were rejected and have no handler yet.

import type { PromiseHooks } from '../channel/lockdown';
import { uncurry } from '../channel/primordials';
import { describeThrown } from '../channel/thrown';
import { fail, state } from './state';
import type { Test } from './tree';

interface Rejection {
  readonly reason: unknown;
  test: Test | undefined;
  /** Whether Node would have told Jest of it, which it does when its loop takes a turn. */
  isNoticed: boolean;
  isHandled: boolean;
}

type Rejections = Map<object, Rejection>;
type Visitor = (rejection: Rejection, promise: object) => void;

const unhandled: Rejections = new Map();
const remember = uncurry<Rejections, [object, Rejection], unknown>(unhandled.set);
const recall = uncurry<Rejections, [object], Rejection | undefined>(unhandled.get);
const forget = uncurry<Rejections, [object], boolean>(unhandled.delete);
const visit = uncurry<Rejections, [Visitor], void>(unhandled.forEach);
let count = 0;

function drop(promise: object): void {
  if (forget(unhandled, promise)) count--;
}

export const promiseHooks: PromiseHooks = {
  handled(promise) {
    const rejection = count > 0 ? recall(unhandled, promise) : undefined;
    if (rejection?.isNoticed === true) rejection.isHandled = true;
    else if (rejection !== undefined) drop(promise);
  },
  rejected(promise, reason) {
    remember(unhandled, promise, { reason, test: state.test, isNoticed: false, isHandled: false });
    count++;
  },
};

/** Jest 30 forgives a rejection that got its handler late, once a further turn has told it so. */
export function noticeRejections(): void {
  if (count === 0 || state.dialect === 'vitest') return;
  visit(unhandled, (rejection, promise) => {
    if (rejection.isHandled && state.dialect === 'jest30') drop(promise);
    rejection.isNoticed = true;
    rejection.test ??= state.test;
  });
}

/** Reports the rejections that `test` made or, at the end of the file, all that are left. */
export function reportRejections(test: Test | undefined): void {
  if (count === 0) return;
  visit(unhandled, (rejection, promise) => {
    if (test !== undefined && rejection.test !== test) return;
    drop(promise);
    if (rejection.isHandled && state.waitsForRejections) return;
    const thrown = describeThrown(rejection.reason, rejection.test?.body.site);
    const kind = rejection.isHandled
      ? 'Promise rejection handled only after a timer: '
      : 'Unhandled promise rejection: ';
    fail(test, { message: kind + thrown.message, stack: thrown.stack });
  });
}

/** Gives what each promise that has no handler was rejected with. */
export function eachUnhandled(visitor: (reason: unknown) => void): void {
  visit(unhandled, (rejection) => rejection.isHandled || visitor(rejection.reason));
}
