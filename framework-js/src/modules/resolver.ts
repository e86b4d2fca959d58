// Finds what a specifier means to a module: in the module's own links, or else by asking.

import { ask, writes } from '../channel/ask';
import { dictionary } from '../channel/primordials';
import { codedError } from '../node/internal/errors';
import { state } from '../runner/state';
import type { ModuleLink, Standing } from '../wire';
import { abbreviates, absolutePath, folderOf, isFirstParty, isPath, pathOf } from './paths';

/** The registry answers these itself, so they have no link. */
const PROVIDED = ['@jest/globals', 'jest-snapshot', 'vitest'];
const FEW_LINKS = 16;

/** A module that asks for others. */
export interface Caller {
  readonly name: string;
  readonly links: readonly ModuleLink[];
  /** Made on first use, for a module with many links. */
  linksBySpecifier?: Record<string, ModuleLink | undefined>;
  /** Whether it is the app's own code, or was loaded by that. */
  readonly isFromApp: boolean;
  /** The answer can differ between test files, so it is asked only where it makes a difference. */
  readonly isTooling: () => boolean;
}

export const asTooling = (): boolean => true;
export const asApp = (): boolean => false;

export interface Target {
  /** As Jest would be asked for it, after Babel's aliases. */
  readonly specifier: string;
  /** What mocks are keyed by: a module's name, or the path or name of one that is Node's or is missing. */
  readonly id: string;
  readonly module: string | undefined;
  /** What Jest finds, if that is another file of a package. */
  readonly underJest: string | undefined;
  /** Why the module cannot be loaded, when there is none. */
  readonly problem: string;
  readonly manualMock: string | undefined;
  /** Whether the specifier is the name of one of Node's modules. */
  readonly isBuiltIn: boolean;
  /** Whether it is, and Metro finds nothing in its place. */
  readonly isOnlyInNode: boolean;
  readonly mayBeTool: boolean;
  /** Whether the caller's code spells the specifier out, so that Metro would see it. */
  readonly isSpelledOut: boolean;
}

export function standingOf(name: string): Standing {
  return ask('role', name, '') as Standing;
}

/** Whether the module is in the app's bundle, or stands for one that is. */
export function ships(name: string): boolean {
  return ['shipped', 'otherBuild'].includes(standingOf(name));
}

export function notFound(target: Target): Error {
  return codedError('MODULE_NOT_FOUND', target.problem);
}

/** Tooling that resolves from a name or an absolute path, where there need be no module. */
export function callerAt(name: string): Caller {
  return { name, links: [], isFromApp: false, isTooling: asTooling };
}

function bySpecifier(links: readonly ModuleLink[]): Record<string, ModuleLink | undefined> {
  const index = dictionary<ModuleLink>();
  for (let i = 0; i < links.length; i++) index[links[i]!.specifier] ??= links[i];
  return index;
}

export function ownLink(caller: Caller, specifier: string): ModuleLink | undefined {
  const { links } = caller;
  // Each use of a name from `react-native` is a `require` among a hundred.
  if (links.length > FEW_LINKS && typeof specifier === 'string') {
    return (caller.linksBySpecifier ??= bySpecifier(links))[specifier];
  }
  for (let i = 0; i < links.length; i++) {
    if (links[i]!.specifier === specifier) return links[i];
  }
  return undefined;
}

function idOfMissing(caller: Caller, specifier: string): string {
  // The NUL keeps a name of Node's apart from a file of that name in the project's root.
  return isPath(specifier)
    ? absolutePath(folderOf(pathOf(caller.name)), specifier)
    : '\0' + (state.dialect === 'jest29' ? specifier : specifier.replace(/^node:/, ''));
}

/** Jest remembers that a file was not there, so a module that a test has missed stays missing. */
const missed = new Set<string>();

function wasMissed(name: string): boolean {
  return [...missed].some((path) => abbreviates(path, pathOf(name)));
}

function currentLink(caller: Caller, specifier: string, own: ModuleLink | undefined): ModuleLink {
  const isStale = writes.outdateModules || (writes.haveHappened && typeof own?.target !== 'string');
  if (own !== undefined && !isStale) return own;
  const asked = PROVIDED.includes(specifier) ? null : (ask('link', specifier, caller.name) as ModuleLink | null);
  const isNew = writes.haveHappened && typeof asked?.target === 'string' && wasMissed(asked.target);
  return (
    (isNew ? null : asked) ?? {
      specifier,
      target: { problem: `Cannot find module '${specifier}' from '${caller.name}'` },
    }
  );
}

/** All that ships gets Metro's file, and whatever imports the same shares it. */
function getsJestsFile(caller: Caller, { target, isBuiltIn }: ModuleLink): boolean {
  if (isBuiltIn === true) return caller.isTooling();
  const name = target as string;
  if (ships(name) || (isFirstParty(name) && standingOf(name) === 'unshipped')) return false;
  return caller.isTooling() || !ships(caller.name);
}

export function resolve(caller: Caller, written: string): Target {
  if (typeof written !== 'string') {
    throw new TypeError(`A module's name must be a string, but ${caller.name} gave ${typeof written}.`);
  }
  const own = ownLink(caller, written);
  const specifier = own?.aliased ?? written;
  const link = currentLink(caller, specifier, own);
  const isBuiltIn = link.isBuiltIn === true;
  const jests = link.forTooling ?? link.target;
  const target = jests !== link.target && getsJestsFile(caller, link) ? jests : link.target;
  if (typeof target !== 'string' && isPath(specifier) && state.dialect !== 'vitest') {
    missed.add(idOfMissing(caller, specifier));
  }
  return {
    specifier,
    // The two roles may get different modules for one specifier, and a mock replaces both.
    id: typeof jests === 'string' && !isBuiltIn ? jests : idOfMissing(caller, specifier),
    module: typeof target === 'string' ? target : undefined,
    underJest: typeof jests === 'string' && jests !== target && !isFirstParty(jests) ? jests : undefined,
    problem: typeof target === 'string' ? '' : target.problem,
    manualMock: link.mock,
    isBuiltIn,
    isOnlyInNode: link.isOnlyInNode === true,
    // A package's build for Node needs Node, whoever has got it in place of Metro's.
    mayBeTool: link.mayBeTool === true || (!isBuiltIn && target !== link.target),
    isSpelledOut: own !== undefined,
  };
}

/** The manual mock, if it stands in without a call to `jest.mock`. */
export function rootMock({ specifier, manualMock, isBuiltIn }: Target): string | undefined {
  if (manualMock === undefined || isPath(specifier) || isBuiltIn) return undefined;
  // An alias is bare too, but the mock beside its target waits for `jest.mock`.
  const path = '/' + manualMock;
  return abbreviates(`/__mocks__/${specifier}`, path.slice(path.lastIndexOf('/__mocks__/'))) ? manualMock : undefined;
}
