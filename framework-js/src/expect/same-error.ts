// Given an error, Jest 29's `toThrow` compares the messages of it and of its causes. Jest 30's, which
// Argus runs, also compares the class and the other properties.

import { RealError, isObject } from '../channel/primordials';

function messagesOf(error: Record<PropertyKey, unknown>): string {
  const cause = error['cause'];
  const own = `"${String(error['message'])}"`;
  return cause instanceof RealError && isObject(cause) ? `${own}, caused by ${messagesOf(cause)}` : own;
}

/** An argument for Jest 30's `toThrow` that means what `expected` does to Jest 29's. */
export function asInJest29(expected: unknown): unknown {
  if (!isObject(expected)) return expected;
  if (typeof expected['test'] === 'function' || typeof expected['asymmetricMatch'] === 'function') return expected;
  return {
    $$typeof: Symbol.for('jest.asymmetricMatcher'),
    asymmetricMatch: (thrown: unknown): boolean =>
      isObject(thrown) &&
      typeof thrown['message'] === 'string' &&
      thrown['message'] === expected['message'] &&
      messagesOf(thrown) === messagesOf(expected),
    toAsymmetricMatcher: (): string => `an error with the message ${messagesOf(expected)}`,
  };
}
