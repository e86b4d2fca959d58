// Jest's fake timer API.

import { now as realNow } from '../loop/clock';
import { realTimers } from '../loop/loop';
import type { RuntimeConfig } from '../wire';
import { LegacyClock } from './legacy';
import { type Clock, installClock } from './sinon';

declare const console: { warn(message: string): void };

export interface FakeTimerOptions {
  readonly advanceTimers?: boolean | number | undefined;
  readonly doNotFake?: readonly string[] | undefined;
  readonly legacyFakeTimers?: boolean | undefined;
  readonly now?: number | Date | undefined;
  readonly timerLimit?: number | undefined;
  /** Vitest's option: exactly these are faked. */
  readonly toFake?: readonly string[] | undefined;
}

// Animation frames are absent, as under Jest: React Native's preset builds them on `setTimeout`.
const MODERN_FAKES = [
  'setTimeout',
  'clearTimeout',
  'setInterval',
  'clearInterval',
  'setImmediate',
  'clearImmediate',
  'Date',
  'performance',
  'hrtime',
  'nextTick',
  'queueMicrotask',
];
const DEFAULT_TIMER_LIMIT = 100_000;

export class FakeTimers {
  private clock: Clock | undefined;
  readonly legacy = new LegacyClock(DEFAULT_TIMER_LIMIT);
  private isLegacy = false;
  /** The real interval behind the tick mode `nextAsync`. */
  private ticker: number | undefined;
  private advancesInProgress = 0;

  constructor(private readonly config: RuntimeConfig) {}

  isFake(): boolean {
    return this.clock !== undefined;
  }

  useFakeTimers(given?: FakeTimerOptions): void {
    const options: FakeTimerOptions = { ...this.config.fakeTimers, ...given };
    this.useRealTimers();
    this.isLegacy = options.legacyFakeTimers === true;
    if (this.isLegacy) return this.legacy.install();
    const { advanceTimers, doNotFake = [], toFake = MODERN_FAKES } = options;
    const wanted = toFake.filter((name) => !doNotFake.includes(name));
    this.clock = installClock({
      now: options.now ?? realNow(),
      // To the package, an empty list means everything. Only Jest 29 ever gives it one.
      toFake: wanted.length > 0 || this.config.dialect === 'jest29' ? wanted : ['nothing'],
      loopLimit: options.timerLimit ?? DEFAULT_TIMER_LIMIT,
      shouldAdvanceTime: Boolean(advanceTimers),
      advanceTimeDelta: typeof advanceTimers === 'number' ? advanceTimers : undefined,
    });
  }

  useRealTimers(): void {
    this.stopTicker();
    this.legacy.uninstall();
    this.clock?.uninstall();
    this.clock = undefined;
    this.isLegacy = false;
  }

  advanceTimersByTime(milliseconds: number): void {
    this.active()?.tick(milliseconds);
  }

  async advanceTimersByTimeAsync(milliseconds: number): Promise<void> {
    await this.advancing(this.modern('advanceTimersByTimeAsync')?.tickAsync(milliseconds));
  }

  advanceTimersToNextFrame(): void {
    this.modern('advanceTimersToNextFrame')?.runToFrame();
  }

  advanceTimersToNextTimer(steps = 1): void {
    const clock = this.active();
    if (clock === undefined) return;
    for (let step = 0; step < steps; step++) {
      clock.next();
      // Timers that are due at the same moment belong to the same step.
      clock.tick(0);
      if (clock.countTimers() === 0) break;
    }
  }

  async advanceTimersToNextTimerAsync(steps = 1): Promise<void> {
    const clock = this.modern('advanceTimersToNextTimerAsync');
    if (clock === undefined) return;
    for (let step = 0; step < steps; step++) {
      // oxlint-disable-next-line no-await-in-loop -- each step starts where the last one ended
      await this.advancing(clock.nextAsync().then(() => clock.tickAsync(0)));
      if (clock.countTimers() === 0) break;
    }
  }

  clearAllTimers(): void {
    (this.isLegacy ? this.legacy : this.clock)?.reset();
  }

  getRealSystemTime(): number {
    this.refuseLegacy('getRealSystemTime');
    return realNow();
  }

  getTimerCount(): number {
    return this.active()?.countTimers() ?? 0;
  }

  now(): number {
    return this.isLegacy ? this.legacy.now : (this.clock?.now ?? realNow());
  }

  runAllImmediates(): void {
    if (!this.isLegacy) {
      throw new TypeError('`jest.runAllImmediates()` is only available when using legacy fake timers.');
    }
    this.legacy.immediates.runAll(this.legacy.limit);
  }

  runAllTicks(): void {
    this.active()?.runMicrotasks();
  }

  runAllTimers(): void {
    this.active()?.runAll();
  }

  async runAllTimersAsync(): Promise<void> {
    await this.advancing(this.modern('runAllTimersAsync')?.runAllAsync());
  }

  runOnlyPendingTimers(): void {
    this.active()?.runToLast();
  }

  async runOnlyPendingTimersAsync(): Promise<void> {
    await this.advancing(this.modern('runOnlyPendingTimersAsync')?.runToLastAsync());
  }

  setSystemTime(time?: number | Date): void {
    this.modern('setSystemTime')?.setSystemTime(time);
  }

  setTimerTickMode(mode: { mode: string; delta?: number }): void {
    const clock = this.modern('setTimerTickMode');
    if (clock === undefined) return;
    this.stopTicker();
    if (mode.mode !== 'nextAsync') return clock.setTickMode(mode);
    // The package's own needs a MessageChannel.
    clock.setTickMode({ mode: 'manual' });
    this.ticker = realTimers.setInterval(() => this.advancesInProgress > 0 || clock.next(), 1);
  }

  private stopTicker(): void {
    if (this.ticker !== undefined) realTimers.clearInterval(this.ticker);
    this.ticker = undefined;
  }

  private async advancing(advance: Promise<unknown> | undefined): Promise<void> {
    this.advancesInProgress++;
    try {
      await advance;
    } finally {
      this.advancesInProgress--;
    }
  }

  private active(): Clock | LegacyClock | undefined {
    return this.isLegacy ? this.legacy : this.modern('');
  }

  private modern(method: string): Clock | undefined {
    this.refuseLegacy(method);
    if (this.clock !== undefined) return this.clock;
    if (this.config.dialect === 'vitest') {
      throw new Error('Timers are not mocked. Call vi.useFakeTimers() first.');
    }
    console.warn(
      'A function to advance timers was called but the timers APIs are not replaced with fake ' +
        'timers. Call jest.useFakeTimers() in this file, or set fakeTimers.enableGlobally.',
    );
    return undefined;
  }

  private refuseLegacy(method: string): void {
    if (!this.isLegacy) return;
    throw new TypeError(`\`jest.${method}()\` is not available when using legacy fake timers.`);
  }
}
