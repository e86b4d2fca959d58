// The matchers, and the equality of errors, that Vitest has and Jest lacks.

import type { MatcherContext, Tester, TesterContext } from 'expect';

interface Verdict {
  readonly pass: boolean;
  message(): string;
}

function verdict(context: MatcherContext, pass: boolean, received: unknown, claim: () => string): Verdict {
  const message = (): string =>
    `expected ${context.utils.printReceived(received)} ${pass ? 'not ' : ''}to ${claim()}`;
  return { pass, message };
}

function callsOf(mock: unknown): unknown[][] {
  const calls = (mock as { mock?: { calls?: unknown[][] } } | undefined)?.mock?.calls;
  if (calls === undefined) throw new TypeError('The received value must be a mock or spy function.');
  return calls;
}

/** An error may be among its own fields. */
const errorsInProgress = new Set<Error>();

/** Vitest also compares the class and the fields. Jest judges the rest. */
export function errorEquality(this: TesterContext, a: unknown, b: unknown, testers: Tester[]): false | undefined {
  if (!(a instanceof Error && b instanceof Error) || errorsInProgress.has(a)) return undefined;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  errorsInProgress.add(a);
  try {
    return this.equals({ ...a }, { ...b }, testers) ? undefined : false;
  } finally {
    errorsInProgress.delete(a);
  }
}

export const matchers = {
  toBeTypeOf(received: unknown, type: string) {
    return verdict(this, typeof received === type, received, () => `be of type ${type}`);
  },
  toBeOneOf(received: unknown, choices: Iterable<unknown>) {
    const pass = [...choices].some((choice) => this.equals(received, choice, this.customTesters));
    return verdict(this, pass, received, () => `be one of ${this.utils.printExpected(choices)}`);
  },
  toSatisfy(received: unknown, predicate: (value: unknown) => unknown) {
    return verdict(this, Boolean(predicate(received)), received, () => 'satisfy the predicate');
  },
  toHaveBeenCalledOnce(received: unknown) {
    const { length } = callsOf(received);
    return verdict(this, length === 1, received, () => `be called once, and it was called ${length} times`);
  },
  toHaveBeenCalledExactlyOnceWith(received: unknown, ...args: unknown[]) {
    const calls = callsOf(received);
    const testers = [...this.customTesters, this.utils.iterableEquality];
    const pass = this.equals(calls, [args], testers);
    return verdict(this, pass, calls, () => `be the one call ${this.utils.printExpected(args)}`);
  },
} satisfies Record<string, (this: MatcherContext, ...args: never[]) => Verdict>;
