// Vitest's `expect`. The matchers are Vitest's and Chai's own; this ties them to the running test.

import { matcherState } from '../expect/state';
import { keepCallSites } from './call-sites';
import { apartFromJest, chai, states, vitestExpect } from './packages';
import { addSnapshotMatchers, addSnapshotSerializer } from './snapshots';
import { currentTask } from './task';

/** What Vitest's plugin adds to `chai.expect`. */
interface Extensible {
  extend(expect: object, matchers: object): void;
}

function assertionOf(received: unknown, label?: string): object {
  matcherState.assertionCalls++;
  const assertion = chai.expect(received, label);
  chai.util.flag(assertion, 'vitest-test', currentTask());
  return assertion;
}

// The asymmetric matchers, such as `expect.any`, come from `chai.expect`.
export const expect = Object.assign(assertionOf, chai.expect, {
  assert: chai.assert,
  addEqualityTesters: vitestExpect.addCustomEqualityTesters,
  addSnapshotSerializer,
  getState: () => matcherState,
  setState: (state: object) => void Object.assign(matcherState, state),
  extend(matchers: object): void {
    apartFromJest(() => (chai.expect as unknown as Extensible).extend(assertionOf, matchers));
  },
  soft(received: unknown, label?: string): object {
    const assertion = assertionOf(received, label);
    chai.util.flag(assertion, 'soft', true);
    return assertion;
  },
  assertions(count: number): void {
    matcherState.expectedAssertionsNumber = count;
    matcherState.expectedAssertionsNumberError = new Error();
  },
  hasAssertions(): void {
    matcherState.isExpectingAssertions = true;
    matcherState.isExpectingAssertionsError = new Error();
  },
  unreachable(message?: string): never {
    return chai.assert.fail(`expected ${message === undefined ? '' : `"${message}" `}not to be reached`);
  },
});

states.set(expect, matcherState);
Object.defineProperty(globalThis, vitestExpect.GLOBAL_EXPECT, { value: expect, configurable: true });
expect.extend(vitestExpect.customMatchers);
addSnapshotMatchers();
keepCallSites();
