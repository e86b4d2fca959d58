// The globals that every React Native app has and the bare VM lacks.

import type { Program } from '../program';
import { defineLazyGlobal } from './lazy-global';
import { installProcess } from './process';
import { installSourceStacks } from './stack';

type Abort = typeof import('./abort');

export function installRealmGlobals(program: Program): void {
  installSourceStacks();
  Object.assign(globalThis, { global: globalThis });
  installProcess(program.settings);
  defineLazyGlobal('AbortController', () => (require('./abort') as Abort).AbortController);
  defineLazyGlobal('AbortSignal', () => (require('./abort') as Abort).AbortSignal);
}
