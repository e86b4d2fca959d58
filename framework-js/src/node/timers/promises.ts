// As under Jest, fake timers leave this module alone.

import { realTimers } from '../../loop/loop';
import { abortError } from '../internal/errors';
import type { Signal } from '../internal/web/abort';

interface Options {
  readonly signal?: Signal;
}

function wait<T>(schedule: (fire: () => void) => number, value: T, { signal }: Options): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal.reason);
    const id = schedule(() => resolve(value));
    signal?.addEventListener('abort', () => {
      realTimers.clearTimeout(id);
      reject(abortError(signal.reason));
    });
  });
}

function setTimeout<T>(delay?: number, value?: T, options: Options = {}): Promise<T | undefined> {
  return wait((fire) => realTimers.setTimeout(fire, delay), value, options);
}

function setImmediate<T>(value?: T, options: Options = {}): Promise<T | undefined> {
  return wait(realTimers.setImmediate, value, options);
}

async function* setInterval<T>(delay?: number, value?: T, options: Options = {}): AsyncGenerator<T | undefined> {
  for (;;) yield await setTimeout(delay, value, options);
}

module.exports = {
  setTimeout,
  setImmediate,
  setInterval,
  scheduler: {
    wait: (delay: number, options?: Options) => setTimeout(delay, undefined, options),
    yield: () => setImmediate(),
  },
};
