// The matchers that Vitest has and Jest lacks.

import type { MatcherContext } from 'expect';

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
