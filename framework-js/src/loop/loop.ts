// The event loop. The VM's own timers ignore their delay, so one of them is used only to get
// control back after the microtasks have drained. Each step runs one callback.

import { append, appendAll, apply, dictionary, list, putAll, realm } from '../channel/primordials';
import type { Callable, List } from '../channel/primordials';
import { advanceTo, virtualTime } from './clock';
import { carry } from './context';
import { addTimer, firstTimer, removeFirstTimer } from './timer-queue';
import type { Timer } from './timer-queue';

declare const HermesInternal: { enqueueJob(this: void, job: () => void): void };

type Task = Pick<Timer, 'fire'>;

interface Queue {
  tasks: List<Task>;
  next: number;
}

/** As in Node, a delay outside this range means the shortest. */
const MIN_DELAY = 1;
const MAX_DELAY = 2 ** 31 - 1;
/** What a round of immediates costs, so that polling with them cannot starve a timer. */
const ROUND_COST = 1 / 16;

const afterMicrotasks = realm['setTimeout'] as (callback: () => void) => void;
const enqueueJob = HermesInternal.enqueueJob;
const deferred: Queue = { tasks: list(), next: 0 };
const ticks: Queue = { tasks: list(), next: 0 };
const round: Queue = { tasks: list(), next: 0 };
/** Only these can be cleared by id. The runner's own timers have none to guess. */
const clearable = dictionary<Task>();
let immediates = list<Task>();
let roundWasLast = false;
let lastId = 0;
let isRunning = false;
let onUncaught: (error: unknown) => void;
let onTurn: () => void;

function take(queue: Queue): Task | undefined {
  const task = queue.tasks[queue.next];
  if (task !== undefined && ++queue.next === queue.tasks.length) queue.next = queue.tasks.length = 0;
  return task;
}

function nextTask(): Task | undefined {
  const queued = take(round);
  if (queued !== undefined) return queued;
  const timer = firstTimer();
  if (roundWasLast) {
    roundWasLast = false;
    // On a real clock, the shortest timers are all but due by now.
    const isClose = timer !== undefined && timer.due <= virtualTime() + MIN_DELAY;
    advanceTo(isClose ? timer.due : virtualTime() + ROUND_COST);
  }
  if (timer !== undefined && (immediates.length === 0 || timer.due <= virtualTime())) {
    removeFirstTimer();
    advanceTo(timer.due);
    return timer;
  }
  round.tasks = immediates;
  immediates = list();
  roundWasLast = true;
  return take(round);
}

function guarded(fire: (() => void) | undefined): void {
  try {
    fire?.();
  } catch (error) {
    onUncaught(error);
  }
}

function runTicks(): void {
  for (let tick = take(ticks); tick !== undefined; tick = take(ticks)) guarded(tick.fire);
}

/**
 * As in Node, a tick that a timer queues runs ahead of the promise jobs, and one that a promise job
 * queues waits for all of them. Jest calls tests from promise jobs, so a step of the runner counts
 * as one.
 */
function step(): void {
  if (!isRunning) return;
  if (ticks.tasks.length > 0) {
    afterMicrotasks(step);
    return runTicks();
  }
  const runnerStep = take(deferred);
  const task = runnerStep ?? nextTask();
  if (task === undefined) return;
  afterMicrotasks(step);
  if (runnerStep === undefined && task.fire !== undefined) onTurn();
  guarded(task.fire);
  if (runnerStep === undefined) runTicks();
}

/** Runs a step of the runner once the microtasks have drained, ahead of any timer. */
export function defer(fire: () => void): void {
  append(deferred.tasks, { fire: carry(fire) });
}

/** A timer of the runner. Clear its `fire` to cancel it. */
export function after(delay: number, fire: () => void): Task {
  return addTimer(virtualTime() + delay, carry(fire));
}

/** Lets what is ready to run do so, the pending immediates and the shortest timers, and no more. */
export function afterReadyTasks(fire: () => void): void {
  after(MIN_DELAY, fire);
}

function bound(name: string, callback: unknown, args: IArguments, firstArgument: number): () => void {
  if (typeof callback !== 'function') {
    throw new TypeError('The callback of ' + name + ' must be a function, not ' + typeof callback + '.');
  }
  const rest = appendAll(list<unknown>(), args, firstArgument);
  return carry(() => guarded(() => void apply(callback, undefined, rest)));
}

export function delayOf(delay: unknown): number {
  const number = +(delay as number);
  return number >= MIN_DELAY && number <= MAX_DELAY ? number : MIN_DELAY;
}

function once(id: number, run: () => void): () => void {
  return () => {
    delete clearable[id];
    run();
  };
}

function clear(id: unknown): void {
  if (typeof id !== 'number' && typeof id !== 'string') return;
  const task = clearable[id];
  if (task !== undefined) task.fire = undefined;
  delete clearable[id];
}

/** Ids are numbers, as on a device. */
export const realTimers = {
  setTimeout: function setTimeout(callback: Callable, delay?: number): number {
    const run = bound('setTimeout', callback, arguments, 2);
    const id = ++lastId;
    clearable[id] = addTimer(virtualTime() + delayOf(delay), once(id, run));
    return id;
  } as (callback: Callable, delay?: number, ...args: unknown[]) => number,

  setInterval: function setInterval(callback: Callable, delay?: number): number {
    const run = bound('setInterval', callback, arguments, 2);
    const period = delayOf(delay);
    const id = ++lastId;
    const arm = (): void => {
      clearable[id] = addTimer(virtualTime() + period, () => {
        run();
        if (clearable[id] !== undefined) arm();
      });
    };
    arm();
    return id;
  } as (callback: Callable, delay?: number, ...args: unknown[]) => number,

  setImmediate: function setImmediate(callback: Callable): number {
    const run = bound('setImmediate', callback, arguments, 1);
    const id = ++lastId;
    append(immediates, (clearable[id] = { fire: once(id, run) }));
    return id;
  } as (callback: Callable, ...args: unknown[]) => number,

  queueMicrotask: function queueMicrotask(callback: Callable): void {
    enqueueJob(bound('queueMicrotask', callback, arguments, arguments.length));
  },

  clearTimeout: (id?: unknown): void => clear(id),
  clearInterval: (id?: unknown): void => clear(id),
  clearImmediate: (id?: unknown): void => clear(id),
};

export const nextTick = function nextTick(callback: Callable): void {
  append(ticks.tasks, { fire: bound('process.nextTick', callback, arguments, 1) });
} as (callback: Callable, ...args: unknown[]) => void;

/** `beforeTimer` is called where Node's loop would take a turn too: before each timer and immediate. */
export function startLoop(reportUncaught: (error: unknown) => void, beforeTimer: () => void): void {
  putAll(realm, realTimers);
  onUncaught = reportUncaught;
  onTurn = beforeTimer;
  isRunning = true;
  afterMicrotasks(step);
}

/** Drops the timers that are left, so that the VM can exit. */
export function stopLoop(): void {
  isRunning = false;
}
