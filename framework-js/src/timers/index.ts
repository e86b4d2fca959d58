// Fake timers, loaded on first use.

import type { RuntimeConfig } from '../program';
import type { FakeTimers } from './fake-timers';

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
