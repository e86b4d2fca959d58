// Node's `AbortController`. Unlike a device's, it carries a reason.

import { realTimers } from '../../../loop/loop';
import { DOMException } from './dom-exception';
import { Event, EventTarget, defineHandler } from './events';

/** What this class and the device's have in common. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason?: unknown;
  addEventListener(type: 'abort', listener: () => void): void;
}

const reasons = new WeakMap<AbortSignal, unknown>();

function abort(signal: AbortSignal, reason: unknown): void {
  if (signal.aborted) return;
  reasons.set(signal, reason === undefined ? new DOMException('This operation was aborted', 'AbortError') : reason);
  signal.dispatchEvent(new Event('abort'));
}

export class AbortSignal extends EventTarget {
  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    const signal = new AbortSignal();
    const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    realTimers.setTimeout(() => abort(signal, reason), delay);
    return signal;
  }

  static any(sources: Iterable<Signal>): AbortSignal {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) abort(signal, source.reason);
      else source.addEventListener('abort', () => abort(signal, source.reason));
    }
    return signal;
  }

  get aborted(): boolean {
    return reasons.has(this);
  }

  get reason(): unknown {
    return reasons.get(this);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  get [Symbol.toStringTag](): string {
    return 'AbortSignal';
  }
}
defineHandler(AbortSignal, 'abort');

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    abort(this.signal, reason);
  }
}
