// The role with which each module was loaded, for code that must know who called it.

import { RealError, dictionary } from '../channel/primordials';
import { sourcePosition } from './source-positions';
import { wholeStackOf } from './stack';

const FRAME_PLACE = /\(([^()]*):(\d+):(\d+)\)$/gm;
const isToolingByName = dictionary<() => boolean>();

export function noteRole(name: string, isTooling: () => boolean): void {
  isToolingByName[name] = isTooling;
}

/** That of the innermost module on the VM's own stack trace, the framework aside. */
export function callerRole(): 'app' | 'tooling' | undefined {
  for (const [, file, line, column] of wholeStackOf(new RealError()).matchAll(FRAME_PLACE)) {
    const name = sourcePosition(file!, Number(line), Number(column))?.name;
    const isTooling = name === undefined ? undefined : isToolingByName[name];
    if (isTooling !== undefined) return isTooling() ? 'tooling' : 'app';
  }
  return undefined;
}

export function isCalledByApp(): boolean {
  return callerRole() === 'app';
}
