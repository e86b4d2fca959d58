import type * as Shim from 'event-target-shim';

import { reportUncaught } from '../../../runner/state';
import { withoutGlobals } from '../without-globals';

const shim = withoutGlobals(['Event', 'EventTarget'], () => require('event-target-shim') as typeof Shim);

export const { EventTarget } = shim;
export type EventTarget = Shim.EventTarget;

// As in Node, an error in a listener is uncaught, and so fails the test.
shim.setErrorHandler(reportUncaught);
// The package warns of uses that Node passes over in silence.
shim.setWarningHandler(() => {});

const TYPE = Symbol('type');

/** As in Node, the type is a field, so that events of different types are not equal. */
export class Event extends shim.Event {
  readonly [TYPE] = this.type;
}

export class CustomEvent extends Event {
  readonly detail: unknown;

  constructor(type: string, init: { detail?: unknown } = {}) {
    super(type, init);
    this.detail = init.detail ?? null;
  }
}

interface MessageEventInit {
  data?: unknown;
  origin?: string;
  lastEventId?: string;
}

export class MessageEvent extends Event {
  readonly data: unknown;
  readonly origin: string;
  readonly lastEventId: string;
  readonly source = null;
  readonly ports = [];

  constructor(type: string, init: MessageEventInit = {}) {
    super(type, init);
    this.data = init.data === undefined ? null : init.data;
    this.origin = init.origin ?? '';
    this.lastEventId = init.lastEventId ?? '';
  }
}

/** Gives a class its `on…` property for an event. */
export function defineHandler(owner: { prototype: EventTarget }, type: string): void {
  shim.defineEventAttribute(owner.prototype, type);
}
