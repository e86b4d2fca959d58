// Vitest's `expect`: Jest's, with a message argument and a few more matchers.

import { addErrorTester, expect as jestExpect, matcherState, onExpectLoaded } from '../expect/index';
import { errorEquality, matchers } from './matchers';

type Assertion = Record<string, unknown>;

const assertionOf = jestExpect as unknown as (received: unknown) => Assertion;
const MODIFIERS = new Set<unknown>(['not', 'resolves', 'rejects']);

onExpectLoaded((loaded) => loaded.extend(matchers));
addErrorTester(errorEquality);

/** Sends the failure of any matcher of `assertion` to `onFailure`. */
function intercept(assertion: Assertion, onFailure: (error: unknown) => void): Assertion {
  return new Proxy(assertion, {
    get(_, key: string): unknown {
      const member = assertion[key];
      if (MODIFIERS.has(key)) return intercept(member as Assertion, onFailure);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]): unknown => {
        try {
          const result: unknown = Reflect.apply(member, assertion, args);
          return result instanceof Promise ? result.catch(onFailure) : result;
        } catch (error) {
          return onFailure(error);
        }
      };
    },
  });
}

function labelled(error: unknown, label: string | undefined): unknown {
  if (error instanceof Error && label !== undefined) error.message = `${label}: ${error.message}`;
  return error;
}

function expectWithLabel(received: unknown, label?: string): Assertion {
  if (label === undefined) return assertionOf(received);
  return intercept(assertionOf(received), (error) => {
    throw labelled(error, label);
  });
}

const additions: Record<string | symbol, unknown> = {
  soft: (received: unknown, label?: string) =>
    intercept(assertionOf(received), (error) => {
      matcherState.suppressedErrors.push(labelled(error, label) as Error);
    }),
  unreachable(message?: string): never {
    throw new Error(`expected ${message === undefined ? '' : `"${message}" `}not to be reached`);
  },
};

export const expect: unknown = new Proxy(expectWithLabel, {
  get: (_, key): unknown => (Object.hasOwn(additions, key) ? additions[key] : Reflect.get(jestExpect, key)),
});
