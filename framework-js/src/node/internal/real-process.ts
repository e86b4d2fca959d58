// The `process` of the stream package. As under Jest, fake timers do not stop Node's own streams.

export { nextTick } from '../../loop/loop';
