// Channels whose ends are all in this VM.

import { realTimers } from '../../../loop/loop';
import { structuredClone } from './clone';
import { DOMException } from './dom-exception';
import { EventTarget, MessageEvent, defineHandler } from './events';

class Endpoint extends EventTarget {
  protected isClosed = false;

  protected deliver(message: unknown): void {
    const event = new MessageEvent('message', { data: structuredClone(message) });
    realTimers.setImmediate(() => this.isClosed || this.dispatchEvent(event));
  }

  close(): void {
    this.isClosed = true;
  }

  // Nothing keeps the VM alive after its last test, so these have nothing to change.
  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }
}
defineHandler(Endpoint, 'message');

const peers = new WeakMap<MessagePort, MessagePort>();

export class MessagePort extends Endpoint {
  postMessage(message: unknown): void {
    if (!this.isClosed) peers.get(this)?.deliver(message);
  }

  /** A port delivers from the start. */
  start(): void {}

  on(type: string, listener: (data: unknown) => void): this {
    this.addEventListener(type, (event) => listener((event as MessageEvent).data));
    return this;
  }
}

export class MessageChannel {
  readonly port1 = new MessagePort();
  readonly port2 = new MessagePort();

  constructor() {
    peers.set(this.port1, this.port2).set(this.port2, this.port1);
  }
}

const broadcasters: BroadcastChannel[] = [];

export class BroadcastChannel extends Endpoint {
  constructor(readonly name: string) {
    super();
    broadcasters.push(this);
  }

  postMessage(message: unknown): void {
    if (this.isClosed) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    for (const other of broadcasters) {
      if (other !== this && other.name === this.name) other.deliver(message);
    }
  }
}
