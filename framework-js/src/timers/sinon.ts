// Installs a clock of @sinonjs/fake-timers on the global object.

import { withPristineBuiltins } from '../channel/pristine';
import { setIntlClock } from '../engine/intl/clock';
import { ARITIES } from '../engine/start-up/performance';
import { VirtualDate } from '../loop/clock';
import { realTimers } from '../loop/loop';
import { fakingTimers } from '../realm/process';

/** The part of the package's clock that Argus uses. */
export interface Clock {
  readonly now: number;
  readonly performance?: Record<string, unknown>;
  countTimers(): number;
  next(): void;
  nextAsync(): Promise<number>;
  reset(): void;
  runAll(): void;
  runAllAsync(): Promise<number>;
  runMicrotasks(): void;
  runToFrame(): void;
  runToLast(): void;
  runToLastAsync(): Promise<number>;
  setSystemTime(time?: number | Date): void;
  setTickMode(mode: { mode: string; delta?: number }): void;
  tick(milliseconds: number): void;
  tickAsync(milliseconds: number): Promise<number>;
  uninstall(): void;
}

export interface ClockOptions {
  readonly now: number | Date;
  readonly toFake: readonly string[];
  readonly loopLimit: number;
  readonly shouldAdvanceTime: boolean;
  readonly advanceTimeDelta: number | undefined;
}

interface Installer {
  install(options: object): Clock;
}

let installer: Installer | undefined;

/**
 * The package keeps the globals that it first sees, and a test may have replaced them by now. It
 * does not get `Intl`, since it would read every class there and so load the app's polyfills.
 */
function loadInstaller(): Installer {
  const real = Object.entries({ ...realTimers, Date: VirtualDate, Intl: undefined });
  const before = real.map(([name]) => Object.getOwnPropertyDescriptor(globalThis, name));
  for (const [name, value] of real) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  try {
    const sinon = require('@sinonjs/fake-timers') as { withGlobal(global: object): Installer };
    return sinon.withGlobal(globalThis);
  } finally {
    real.forEach(([name], index) => {
      const descriptor = before[index];
      if (descriptor === undefined) Reflect.deleteProperty(globalThis, name);
      else Object.defineProperty(globalThis, name, descriptor);
    });
  }
}

export function installClock(options: ClockOptions): Clock {
  installer ??= withPristineBuiltins(loadInstaller);
  // The package's fake `Intl` needs `formatRange`, which no device has. Ours follows the clock itself.
  const toFake = options.toFake.map((name) => (name === 'Intl' ? 'nothing' : name));
  const settings = { ...options, toFake, shouldClearNativeTimers: true, ignoreMissingTimers: true };
  const clock = fakingTimers(() => installer!.install(settings));
  // The package finds these on Node's `Performance` class, and fakes them as recording nothing.
  for (const name in ARITIES) {
    if (clock.performance !== undefined) clock.performance[name] ??= () => (name.startsWith('get') ? [] : undefined);
  }
  if (options.toFake.includes('Intl')) {
    const uninstall = clock.uninstall;
    setIntlClock(clock);
    clock.uninstall = () => {
      setIntlClock(undefined);
      uninstall();
    };
  }
  return clock;
}
