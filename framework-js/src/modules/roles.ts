// Each module runs as tooling, which gets Node, or as the app, which sees only what a device has.

import { noteLog } from '../channel/notes';
import { noteRole } from '../host/caller-role';
import { needsNode } from '../host/needs-node';
import type { Definition, Program, Slot } from '../program';
import { isFirstParty } from './paths';
import { asApp, asTooling, type Caller, type Target } from './resolver';

type EngineGlobals = typeof import('../engine/globals');
type NodeGlobals = typeof import('../node/globals');

/** `Role` in `tools/bundle`. A module with neither has the role of its importer. */
const APP = 1;
const TOOLING = 2;

export interface Roles {
  /** Gives the `isTooling` of a module that is being loaded. An entry or a mock has no importer. */
  assign(slot: Slot, definition: Definition, importer: Caller | undefined): () => boolean;
  /** Deals with an import of something that only Node has. */
  checkImport(caller: Caller, specifier: string, target: Target): void;
}

function createScope(isPackage: boolean): object {
  const get = (_: object, name: string): unknown =>
    (require('../node/globals') as NodeGlobals).toolingGlobal(name, isPackage);
  return new Proxy({}, { get });
}

const projectScope = createScope(false);
const packageScope = createScope(true);

/** Argus's packages use `atob`, which the Hermes of React Native 0.73 lacks. */
const internalScope = new Proxy({} as Record<string, unknown>, {
  get(_: object, name: string): unknown {
    const present = (globalThis as Record<string, unknown>)[name];
    return name === 'atob' ? (present ?? (require('../engine/globals') as EngineGlobals).atob) : present;
  },
});

/** Where a module of tooling finds Node's globals. */
export function toolingScope(name: string): object {
  return isFirstParty(name) ? projectScope : packageScope;
}

export function createRoles(program: Program): Roles {
  const warned = new Set<string>();
  program.internalScope = internalScope;

  function inherited(slot: Slot, importer: Caller | undefined): () => boolean {
    let isTooling: boolean | undefined;
    const isImportedByApp = (): boolean => program.fromFile((file) => file.entries.appSlots[slot] === '1');
    return () => (isTooling ??= !isImportedByApp() && (importer === undefined || importer.isTooling()));
  }

  function assign(slot: Slot, definition: Definition, importer: Caller | undefined): () => boolean {
    const role = definition[2];
    const isTooling = role === APP ? asApp : role === TOOLING ? asTooling : inherited(slot, importer);
    noteRole(slot, isTooling);
    return isTooling;
  }

  function checkImport(caller: Caller, specifier: string, target: Target): void {
    const name = target.slot === undefined ? '' : program.definition(target.slot)[0];
    if (!target.isBuiltIn && !name.endsWith('.node')) return;
    if (caller.isTooling()) {
      if (target.isBuiltIn && target.slot === undefined) needsNode(`Node's module '${specifier}'`);
      if (name.endsWith('.node')) needsNode(`the native addon ${name}`);
      return;
    }
    const warning =
      `${caller.name} imports Node's '${specifier}', which a device does not have. Metro refuses ` +
      'such an import. If only tests use this code, add the file to `tooling`.';
    if (target.isBuiltIn && target.isSpelledOut && name.startsWith('argus:src/node/') && !warned.has(warning)) {
      warned.add(warning);
      noteLog('warn', warning);
    }
  }

  return { assign, checkImport };
}
