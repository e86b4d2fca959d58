import { EventEmitter } from 'events';

import { lacking } from './internal/lacking';

// The package exports the class itself, as Node does.
module.exports = Object.assign(EventEmitter, lacking('events', 'on EventEmitterAsyncResource'), {
  getEventListeners: (emitter: EventEmitter, event: string) => emitter.listeners(event),
  getMaxListeners: (emitter: EventEmitter) => emitter.getMaxListeners(),
  setMaxListeners(count: number, ...targets: unknown[]): void {
    if (targets.length === 0) Object.assign(EventEmitter, { defaultMaxListeners: count });
    // An `EventTarget` has no limit here.
    for (const target of targets) if (target instanceof EventEmitter) target.setMaxListeners(count);
  },
});
