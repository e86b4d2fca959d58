// Timers in the order that they fire: a binary heap by due time, then by age.

import { list } from '../channel/primordials';

export interface Timer {
  readonly due: number;
  readonly order: number;
  /** `undefined` once cancelled. */
  fire: (() => void) | undefined;
}

const heap = list<Timer>();
let created = 0;

function isBefore(a: Timer, b: Timer): boolean {
  return a.due < b.due || (a.due === b.due && a.order < b.order);
}

export function addTimer(due: number, fire: () => void): Timer {
  const timer: Timer = { due, order: created++, fire };
  let index = heap.length;
  while (index > 0) {
    const parentIndex = (index - 1) >> 1;
    const parent = heap[parentIndex] as Timer;
    if (!isBefore(timer, parent)) break;
    heap[index] = parent;
    index = parentIndex;
  }
  heap[index] = timer;
  return timer;
}

export function removeFirstTimer(): void {
  const last = heap[heap.length - 1] as Timer;
  const size = --heap.length;
  let index = 0;
  for (let child = 1; child < size; child = 2 * index + 1) {
    if (child + 1 < size && isBefore(heap[child + 1] as Timer, heap[child] as Timer)) child++;
    if (!isBefore(heap[child] as Timer, last)) break;
    heap[index] = heap[child] as Timer;
    index = child;
  }
  if (size > 0) heap[index] = last;
}

export function firstTimer(): Timer | undefined {
  while (heap[0] !== undefined && heap[0].fire === undefined) removeFirstTimer();
  return heap[0];
}
