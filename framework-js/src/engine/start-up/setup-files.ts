// What Argus's own setup files, which run among the project's modules, need from the framework.

import type { Registry } from '../../modules/registry';
import type { Program } from '../../program';

interface Loading {
  readonly program: Program;
  readonly registry: Registry;
}

let loading: Loading | undefined;
let waiting: (() => boolean)[] = [];

export function beginSetupFiles(program: Program, registry: Registry): void {
  loading = { program, registry };
}

export function currentLoading(): Loading {
  return loading!;
}

/** Calls `attempt` after each of the config's `setupFiles`, until it returns true. */
export function afterSetupFile(attempt: () => boolean): void {
  waiting.push(attempt);
}

export function endSetupFile(): void {
  waiting = waiting.filter((attempt) => !attempt());
}
