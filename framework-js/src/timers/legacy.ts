// Jest's legacy timers. They are mock functions, leave `Date` alone, and outlive `useRealTimers`.

import { mocker } from '../jest/mocker';
import { nextTick, realTimers } from '../loop/loop';

type Callback = (...args: unknown[]) => void;
type Schedule = (callback: Callback, ...args: unknown[]) => unknown;
type Owner = Record<string, Schedule>;

interface Timer {
  readonly fire: () => void;
  readonly period: number | undefined;
  due: number;
}

const FRAME = 16;

function repeat(limit: number, what: string, step: () => boolean): void {
  for (let count = 0; count < limit; count++) {
    if (!step()) return;
  }
  throw new Error(`Ran ${limit} ${what}, and there are still more. Assuming an infinite loop.`);
}

/** Legacy ticks and immediates run when a test asks, or else when they really fall due. */
class EagerQueue {
  private readonly waiting = new Map<unknown, () => void>();

  constructor(private readonly scheduleReal: (callback: () => void) => unknown) {}

  get size(): number {
    return this.waiting.size;
  }

  add(callback: Callback, args: unknown[]): unknown {
    const id = this.scheduleReal(() => this.run(id)) ?? Symbol('tick');
    this.waiting.set(id, () => callback(...args));
    return id;
  }

  remove(id: unknown): void {
    this.waiting.delete(id);
  }

  clear(): void {
    this.waiting.clear();
  }

  runAll(limit: number): void {
    repeat(limit, 'ticks or immediates', () => this.size > 0 && (this.run(this.waiting.keys().next().value), true));
  }

  runPending(): void {
    for (const id of Array.from(this.waiting.keys())) this.run(id);
  }

  private run(id: unknown): void {
    const callback = this.waiting.get(id);
    this.waiting.delete(id);
    callback?.();
  }
}

export class LegacyClock {
  now = 0;
  readonly ticks = new EagerQueue(nextTick);
  readonly immediates = new EagerQueue(realTimers.setImmediate);
  private readonly timers = new Map<unknown, Timer>();
  private lastId = 0;
  private undo: (() => void)[] = [];

  constructor(readonly limit: number) {}

  install(): void {
    const global = globalThis as unknown as Owner;
    const replace = (owner: Owner, name: string, implementation: Schedule): void => {
      const before = owner[name];
      if (before === undefined) return;
      this.undo.push(() => (owner[name] = before));
      owner[name] = mocker().fn(implementation);
    };
    const clear = (id: unknown): void => void this.timers.delete(id);
    replace(global, 'setTimeout', (callback, delay, ...args) => this.add(() => callback(...args), Number(delay) | 0));
    replace(global, 'setInterval', (callback, delay, ...args) => {
      const period = Number(delay ?? 0);
      return this.add(() => callback(...args), period, period);
    });
    replace(global, 'requestAnimationFrame', (callback) => this.add(() => callback(this.now), FRAME));
    for (const name of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame']) replace(global, name, clear);
    replace(global, 'setImmediate', (callback, ...args) => this.immediates.add(callback, args));
    replace(global, 'clearImmediate', (id) => this.immediates.remove(id));
    replace(
      global['process'] as unknown as Owner,
      'nextTick',
      (callback, ...args) => void this.ticks.add(callback, args),
    );
  }

  uninstall(): void {
    for (const restore of this.undo.splice(0)) restore();
  }

  countTimers(): number {
    return this.timers.size + this.ticks.size + this.immediates.size;
  }

  reset(): void {
    this.immediates.clear();
    this.timers.clear();
  }

  runMicrotasks(): void {
    this.ticks.runAll(this.limit);
  }

  tick(milliseconds: number): void {
    const end = this.now + milliseconds;
    repeat(this.limit, 'timers', () => this.runFirst(end));
    this.now = end;
  }

  next(): void {
    this.runFirst(Infinity);
  }

  runAll(): void {
    this.runMicrotasks();
    repeat(this.limit, 'timers', () => {
      this.immediates.runAll(this.limit);
      this.runMicrotasks();
      return this.runFirst(Infinity);
    });
  }

  /** Unlike the modern clock, it runs each waiting timer once, and none that those add. */
  runToLast(): void {
    const pending = [...this.timers].sort(([a, first], [b, second]) => first.due - second.due || Number(a) - Number(b));
    this.immediates.runPending();
    for (const [id, timer] of pending) this.run(id, timer);
  }

  private add(fire: () => void, delay: number, period?: number): number {
    this.timers.set(++this.lastId, { fire, period, due: this.now + delay });
    return this.lastId;
  }

  private runFirst(until: number): boolean {
    let first: [unknown, Timer] | undefined;
    for (const [id, timer] of this.timers) {
      if (first === undefined ? timer.due <= until : timer.due < first[1].due) first = [id, timer];
    }
    if (first !== undefined) this.run(...first);
    return first !== undefined;
  }

  private run(id: unknown, timer: Timer): void {
    this.now = timer.due;
    if (!this.timers.has(id)) return;
    if (timer.period === undefined) this.timers.delete(id);
    else timer.due += timer.period;
    timer.fire();
  }
}
