// Times the loading of modules, for `--importTimes`.

import { noteImportTime } from '../channel/notes';
import { append, list, realNow } from '../channel/primordials';

export interface ImportTimer {
  start(): void;
  stop(name: string, importer: string): void;
}

interface Loading {
  readonly started: number;
  importsMs: number;
}

/** The clock counts whole milliseconds. Over a suite, a module's share of the ticks is its share of the time. */
export function createImportTimer(): ImportTimer {
  const stack = list<Loading>();
  return {
    start() {
      append(stack, { started: realNow(), importsMs: 0 });
    },
    stop(name, importer) {
      const loading = stack[stack.length - 1]!;
      stack.length--;
      const totalMs = realNow() - loading.started;
      if (stack.length > 0) stack[stack.length - 1]!.importsMs += totalMs;
      if (totalMs > 0) noteImportTime(name, importer, totalMs - loading.importsMs, totalMs);
    },
  };
}
