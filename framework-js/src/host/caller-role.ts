// The role with which each module was loaded, for code that must know who called it.

import { list } from '../channel/primordials';
import type { Slot } from '../program';
import { sourcePosition } from './source-positions';

const FRAME_PLACE = /\(([^()]*):(\d+):(\d+)\)$/gm;
const isToolingBySlot = list<(() => boolean) | undefined>();

export function noteRole(slot: Slot, isTooling: () => boolean): void {
  isToolingBySlot[slot] = isTooling;
}

/** Whether the innermost module on the VM's own stack trace, the framework aside, is the app's. */
export function isCalledByApp(stack: string): boolean {
  for (const [, file, line, column] of stack.matchAll(FRAME_PLACE)) {
    const slot = sourcePosition(file!, Number(line), Number(column))?.slot;
    const isTooling = slot === undefined ? undefined : isToolingBySlot[slot];
    if (isTooling !== undefined) return !isTooling();
  }
  return false;
}
