// The role with which each module was loaded, for code that must know who called it.

import { RealError, dictionary } from '../channel/primordials';
import { moduleAt } from './source-positions';
import { wholeStackOf } from './stack';

const FRAME_PLACE = /\(([^()]*):(\d+):(\d+)\)$/gm;
const isToolingByName = dictionary<() => boolean>();

export function noteRole(name: string, isTooling: () => boolean): void {
  isToolingByName[name] = isTooling;
}

/** The modules on the VM's own stack trace, innermost first. */
function callers(): string[] {
  const frames = Array.from(wholeStackOf(new RealError()).matchAll(FRAME_PLACE));
  return frames.flatMap(([, file, line]) => moduleAt(file!, Number(line)) ?? []);
}

/** That of the innermost module on the stack, the framework aside. */
export function callerRole(): 'app' | 'tooling' | undefined {
  const isTooling = isToolingByName[callers().find((name) => name in isToolingByName) ?? ''];
  return isTooling && (isTooling() ? 'tooling' : 'app');
}

/** Whether none of the project's own code lies between the caller and the framework, which loaded or called it. */
export function isCalledByPackagesAlone(): boolean {
  const isFramework = (name: string): boolean => name.startsWith('argus:src/');
  const names = callers();
  const outside = names.slice(names.findIndex((name) => !isFramework(name)));
  const boundary = outside.find((name) => !name.includes('node_modules/'));
  return boundary === undefined || boundary.startsWith('argus');
}

export function isCalledByApp(): boolean {
  return callerRole() === 'app';
}
