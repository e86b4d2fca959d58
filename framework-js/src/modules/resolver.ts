// Finds what a specifier means to a module. The bundler has already searched the disk, so this
// is a look-up in the module's links.

import type { Links, Program, Slot } from '../program';
import { isNodeBuiltin } from './builtins';
import { abbreviates, absolutePath, filenameOf, isPath } from './paths';

export const NO_MOCK = -1;

/** A module that asks for others. */
export interface Caller {
  readonly slot: Slot;
  readonly name: string;
  readonly folder: string;
  readonly links: Links;
}

/** What mocks are keyed by: a slot, or the path or name of a module that does not exist. */
export type ModuleId = Slot | string;

export interface Target {
  readonly id: ModuleId;
  /** Why the module cannot be loaded, when `id` is not a slot. */
  readonly problem: string;
  readonly manualMock: Slot;
}

export function notFound(target: Target): Error {
  return Object.assign(new Error(target.problem), { code: 'MODULE_NOT_FOUND' });
}

export interface Resolver {
  resolve(caller: Caller, specifier: string): Target;
  /** The module's absolute path, which any module may then ask for. */
  publish(slot: Slot): string;
  /** Whether the manual mock stands in without a call to `jest.mock`. */
  hasRootMock(specifier: string, target: Target): boolean;
}

export function createResolver(program: Program): Resolver {
  const published = new Map<string, Slot>();
  const filename = (slot: Slot): string => filenameOf(program.definition(slot)[0]);

  function missing(caller: Caller, specifier: string, problem: string, manualMock: Slot): Target {
    const id = isPath(specifier)
      ? absolutePath(caller.folder, specifier)
      : specifier.replace(/^node:/, '');
    return { id, problem, manualMock };
  }

  function linked(caller: Caller, index: number): Target {
    const { links } = caller;
    const id = links[index + 1] as ModuleId;
    const manualMock = links[index + 2] as Slot;
    if (typeof id === 'number') return { id, problem: '', manualMock };
    return missing(caller, links[index] as string, id, manualMock);
  }

  /** A computed path need not be spelled as the bundler spelled its link. */
  function resolveComputed(caller: Caller, path: string): Target | undefined {
    const { links } = caller;
    let abbreviated: Target | undefined;
    for (let i = 0; i < links.length; i += 3) {
      const specifier = links[i] as string;
      const slot = links[i + 1];
      if (isPath(specifier) && absolutePath(caller.folder, specifier) === path) {
        return linked(caller, i);
      }
      if (typeof slot !== 'number') continue;
      if (abbreviates(path, filename(slot))) abbreviated ??= linked(caller, i);
    }
    const slot = published.get(path);
    return slot === undefined ? abbreviated : { id: slot, problem: '', manualMock: NO_MOCK };
  }

  function resolve(caller: Caller, specifier: string): Target {
    const { links } = caller;
    for (let i = 0; i < links.length; i += 3) {
      if (links[i] === specifier) return linked(caller, i);
    }
    if (typeof specifier !== 'string') {
      throw new TypeError(`A module's name must be a string, but ${caller.name} gave ${typeof specifier}.`);
    }
    const found = isPath(specifier)
      ? resolveComputed(caller, absolutePath(caller.folder, specifier))
      : undefined;
    if (found !== undefined) return found;
    const problem =
      `Cannot find module '${specifier}' from '${caller.name}'\n\n` +
      'The name was computed at run time, and Argus bundles modules beforehand. If the module ' +
      'exists, name it in a string literal, or start the path with a literal folder, as in ' +
      'require(`./locales/${name}`).';
    return missing(caller, specifier, problem, NO_MOCK);
  }

  function publish(slot: Slot): string {
    const path = filename(slot);
    published.set(path, slot);
    return path;
  }

  function hasRootMock(specifier: string, target: Target): boolean {
    if (target.manualMock === NO_MOCK || isPath(specifier) || isNodeBuiltin(specifier)) return false;
    // An alias is bare too, but the mock beside its target waits for `jest.mock`.
    const mock = filename(target.manualMock);
    const folder = mock.lastIndexOf('/__mocks__/');
    return abbreviates(`/__mocks__/${specifier}`, mock.slice(folder));
  }

  return { resolve, publish, hasRootMock };
}
