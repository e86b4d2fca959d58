// Promises that were rejected and have no handler yet.

import type { PromiseHooks } from '../channel/lockdown';
import { uncurry } from '../channel/primordials';
import { describeThrown } from '../channel/thrown';
import { fail, state } from './state';
import type { Test } from './tree';

interface Rejection {
  readonly reason: unknown;
  readonly test: Test | undefined;
}

type Rejections = Map<object, Rejection>;
type Visitor = (rejection: Rejection, promise: object) => void;

const unhandled: Rejections = new Map();
const remember = uncurry<Rejections, [object, Rejection], unknown>(unhandled.set);
const forget = uncurry<Rejections, [object], boolean>(unhandled.delete);
const visit = uncurry<Rejections, [Visitor], void>(unhandled.forEach);
let count = 0;

export const promiseHooks: PromiseHooks = {
  handled(promise) {
    if (count > 0 && forget(unhandled, promise)) count--;
  },
  rejected(promise, reason) {
    remember(unhandled, promise, { reason, test: state.test });
    count++;
  },
};

/**
 * Reports the rejections that `test` made or, at the end of the file, all that are left. So a
 * test may handle its own late, and a promise made outside the tests may wait for any of them.
 */
export function reportRejections(test: Test | undefined): void {
  if (count === 0) return;
  visit(unhandled, (rejection, promise) => {
    if (test !== undefined && rejection.test !== test) return;
    promiseHooks.handled(promise);
    const thrown = describeThrown(rejection.reason, rejection.test?.body.site);
    fail(test, { message: 'Unhandled promise rejection: ' + thrown.message, stack: thrown.stack });
  });
}
