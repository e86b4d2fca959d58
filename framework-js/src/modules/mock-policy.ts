// Decides whether a request gets a module or its mock.

import type { Program, Slot } from '../program';
import { filenameOf } from './paths';
import type { Caller, ModuleId } from './resolver';

export interface MockPolicy {
  /** What `jest.mock` and `jest.unmock` chose. */
  readonly explicit: Map<ModuleId, boolean>;
  /** Modules whose imports escape automock. */
  readonly deeplyUnmocked: Set<ModuleId>;
  automock: boolean;
  isAutomocked(caller: Caller, slot: Slot): boolean;
}

export function createMockPolicy(program: Program): MockPolicy {
  const { config } = program.settings;
  const patterns = config.unmockedModulePathPatterns.map((pattern) => new RegExp(pattern));
  const isListed = (name: string): boolean => patterns.some((it) => it.test(filenameOf(name)));
  const isPackage = (name: string): boolean => filenameOf(name).includes('/node_modules/');
  const explicit = new Map<ModuleId, boolean>();
  const deeplyUnmocked = new Set<ModuleId>();

  function isAutomocked(caller: Caller, slot: Slot): boolean {
    const name = program.definition(slot)[0];
    if (name.startsWith('argus:') || isListed(name)) return false;
    // Packages are installed flat, so a real package needs its real dependencies.
    const isInherited =
      deeplyUnmocked.has(caller.slot) ||
      (isPackage(caller.name) &&
        isPackage(name) &&
        (isListed(caller.name) ||
          explicit.get(caller.slot) === false ||
          program.fromFile((file) => file.entries.setupFiles).includes(caller.slot)));
    if (isInherited) deeplyUnmocked.add(slot);
    return !isInherited;
  }

  return { explicit, deeplyUnmocked, automock: config.automock, isAutomocked };
}
