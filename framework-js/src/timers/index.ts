// Fake timers, loaded on first use.

import type { RuntimeConfig } from '../wire';
import type { FakeTimerOptions, FakeTimers } from './fake-timers';

/** The methods of `jest` that only pass their argument on. */
export const CLOCK_METHODS = [
  'advanceTimersByTime',
  'advanceTimersByTimeAsync',
  'advanceTimersToNextFrame',
  'advanceTimersToNextTimer',
  'advanceTimersToNextTimerAsync',
  'clearAllTimers',
  'getRealSystemTime',
  'getTimerCount',
  'now',
  'runAllImmediates',
  'runAllTicks',
  'runAllTimers',
  'runAllTimersAsync',
  'runOnlyPendingTimers',
  'runOnlyPendingTimersAsync',
  'setSystemTime',
] as const;

let instance: FakeTimers | undefined;

export function fakeTimers(config: RuntimeConfig): FakeTimers {
  instance ??= new (require('./fake-timers') as typeof import('./fake-timers')).FakeTimers(config);
  return instance;
}

export function clearLegacyTimers(): void {
  instance?.legacy.reset();
}

/** What the argument of `jest.useFakeTimers` means to the project's Jest. Since version 28, a name means nothing. */
export function timerOptions({ defaultTimers }: RuntimeConfig, given: unknown): FakeTimerOptions {
  if (defaultTimers === undefined) return typeof given === 'object' ? { ...given } : {};
  const kind = given === 'legacy' || given === 'modern' ? given : defaultTimers;
  return { legacyFakeTimers: kind === 'legacy' };
}
