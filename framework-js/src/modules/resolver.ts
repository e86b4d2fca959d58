// Finds what a specifier means to a module: in the links that the bundler made, or else from the host.

import { ask, tryAsk } from '../host/requests';
import type { Links, Program, Slot } from '../program';
import { abbreviates, absolutePath, filenameOf, folderOf, isPath } from './paths';

export const NO_MOCK = -1;
const NAME_ONLY = -2;

/** The name of one of Node's modules has a link for each role, under these prefixes. */
const FOR_TOOLING = 'tooling\0';
const FOR_APP = 'app\0';
/** A link with this specifier follows another, and holds the file that tooling gets in its place. */
export const JESTS_FILE = 'jest\0';

/** The registry answers these itself, so they have no link. */
const PROVIDED = ['@jest/globals', 'jest-snapshot', 'vitest'];

/** A module that asks for others. */
export interface Caller {
  readonly slot: Slot;
  readonly name: string;
  readonly folder: string;
  readonly links: Links;
  /** The answer can differ between test files, so it is asked only where it makes a difference. */
  readonly isTooling: () => boolean;
}

export const asTooling = (): boolean => true;
export const asApp = (): boolean => false;

/** What mocks are keyed by: a slot, or the path or name of a module that is Node's or is missing. */
export type ModuleId = Slot | string;

/** Whether the module's code may run, or only its identity matters. */
export type Need = 'module' | 'name';

export interface Target {
  readonly id: ModuleId;
  readonly slot: Slot | undefined;
  /** Why the module cannot be loaded, when it has no slot. */
  readonly problem: string;
  readonly manualMock: Slot;
  /** Whether the specifier is the name of one of Node's modules. */
  readonly isBuiltIn: boolean;
  /** Whether the caller's code spells the specifier out, so that Metro would see it. */
  readonly isSpelledOut: boolean;
}

export function notFound(target: Target): Error {
  return Object.assign(new Error(target.problem), { code: 'MODULE_NOT_FOUND' });
}

/** Tooling that resolves from an absolute path, where there need be no module. */
export function callerAt(filename: string): Caller {
  return { slot: -1, name: filename, folder: folderOf(filename), links: [], isTooling: asTooling };
}

export interface Resolver {
  resolve(caller: Caller, specifier: string, need: Need): Target;
  /** Gives `undefined`, and does not throw, when this run lacks the host's answer. */
  tryResolve(caller: Caller, specifier: string, need: Need): Target | undefined;
  /** The module's absolute path. */
  filename(slot: Slot): string;
  /** Whether the manual mock stands in without a call to `jest.mock`. */
  hasRootMock(specifier: string, target: Target): boolean;
}

function missingId(caller: Caller, specifier: string): string {
  return isPath(specifier) ? absolutePath(caller.folder, specifier) : specifier.replace(/^node:/, '');
}

function findLink(caller: Caller, links: Links, specifier: string, need: Need): Target | undefined {
  const forTooling = FOR_TOOLING + specifier;
  const forApp = FOR_APP + specifier;
  for (let i = 0; i < links.length; i += 3) {
    const isBuiltIn = links[i] === forTooling ? caller.isTooling() : links[i] === forApp && !caller.isTooling();
    if (!isBuiltIn && links[i] !== specifier) continue;
    const target = links[i + 1] as Slot | string;
    const mock = links[i + 2] as Slot;
    if (mock === NAME_ONLY && need === 'module') return undefined;
    const slot = typeof target === 'number' ? target : undefined;
    return {
      // The two roles may get different modules for one of Node's names, and a mock replaces both.
      id: slot === undefined || isBuiltIn ? missingId(caller, specifier) : slot,
      slot: links[i + 3] === JESTS_FILE && caller.isTooling() ? (links[i + 4] as Slot) : slot,
      problem: typeof target === 'string' ? target : '',
      manualMock: mock === NAME_ONLY ? NO_MOCK : mock,
      isBuiltIn,
      isSpelledOut: links === caller.links,
    };
  }
  return undefined;
}

function unlinked(caller: Caller, specifier: string): Target {
  const problem = `Cannot find module '${specifier}' from '${caller.name}'`;
  const id = missingId(caller, specifier);
  return { id, slot: undefined, problem, manualMock: NO_MOCK, isBuiltIn: false, isSpelledOut: false };
}

function tryResolve(caller: Caller, specifier: string, need: Need): Target | undefined {
  if (typeof specifier !== 'string') {
    throw new TypeError(`A module's name must be a string, but ${caller.name} gave ${typeof specifier}.`);
  }
  const linked = findLink(caller, caller.links, specifier, need);
  if (linked !== undefined) return linked;
  if (PROVIDED.includes(specifier)) return unlinked(caller, specifier);
  const answer = tryAsk(need, caller.name, specifier);
  if (answer === undefined) return undefined;
  return findLink(caller, answer.value as Links, specifier, need) ?? unlinked(caller, specifier);
}

function resolve(caller: Caller, specifier: string, need: Need): Target {
  // Asking again throws the error that ends a run which lacks the answer.
  return tryResolve(caller, specifier, need) ?? (ask(need, caller.name, specifier) as never);
}

export function createResolver(program: Program): Resolver {
  const filename = (slot: Slot): string => filenameOf(program.definition(slot)[0]);

  function hasRootMock(specifier: string, target: Target): boolean {
    if (target.manualMock === NO_MOCK || isPath(specifier) || target.isBuiltIn) return false;
    // An alias is bare too, but the mock beside its target waits for `jest.mock`.
    const mock = filename(target.manualMock);
    const folder = mock.lastIndexOf('/__mocks__/');
    return abbreviates(`/__mocks__/${specifier}`, mock.slice(folder));
  }

  return { resolve, tryResolve, filename, hasRootMock };
}
