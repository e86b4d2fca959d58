import { NODE_GLOBALS } from './globals';
import { lacking } from './internal/lacking';
import { withLazy } from './internal/lazy';

const { BroadcastChannel, MessageChannel, MessagePort } = NODE_GLOBALS;

module.exports = withLazy(
  {
    ...lacking(
      'worker_threads',
      'Worker getEnvironmentData markAsUntransferable receiveMessageOnPort setEnvironmentData',
    ),
    isMainThread: true,
    parentPort: null,
    threadId: 0,
    workerData: null,
  },
  { BroadcastChannel, MessageChannel, MessagePort },
);
