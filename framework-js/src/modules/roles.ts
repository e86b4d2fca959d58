// Each module runs as tooling, which gets Node, or as the app, which sees only what a device has.

import { ask } from '../channel/ask';
import { noteLog } from '../channel/notes';
import { noteRole } from '../realm/caller-role';
import { needsNode, noteAppImport, stopForJest } from '../realm/needs-node';
import type { Program } from '../program';
import type { ModuleHead } from '../wire';
import { isFirstParty } from './paths';
import { asApp, asTooling, notFound, type Caller, type Target } from './resolver';

type EngineGlobals = typeof import('../engine/globals');
type NodeGlobals = typeof import('../node/globals');

/** The app gets the rest of Node's modules with a warning. `module` can load these as tooling. */
const REACHES_MACHINE = /^argus:src\/node\/(?:fs|fs\/promises|module|os)\.ts$/;

export interface Roles {
  /** Makes the caller of a module that is being loaded. */
  assign(head: ModuleHead, isFromApp: boolean): Caller;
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

/** A package's addon stands in for the native code that it has on a device, as Realm's does. */
function refuseAddon(name: string, isLoadedByApp: boolean): never {
  if (isFirstParty(name) && isLoadedByApp) throw new Error(`The app imports ${name}, which a device cannot load.`);
  return stopForJest(`the native addon ${name}`);
}

export function createRoles(program: Program): Roles {
  const warned = new Set<string>();
  program.internalScope = internalScope;

  function assign({ name, role, links }: ModuleHead, isLoadedByApp: boolean): Caller {
    if (name.endsWith('.node')) refuseAddon(name, isLoadedByApp);
    const isFromApp = role === 'app' || (role === 'byImporter' && isLoadedByApp);
    // The scan of imports decides, so that it makes no difference who loads the module first.
    const byScan = (): boolean => ask('role', name, '') === false;
    const isTooling = isFromApp ? asApp : role === 'tooling' ? asTooling : byScan;
    noteRole(name, isTooling);
    return { name, links, isFromApp, isTooling };
  }

  function checkImport(caller: Caller, specifier: string, target: Target): void {
    const name = target.module ?? '';
    if (!target.isBuiltIn) return;
    if (caller.isTooling()) {
      if (target.module === undefined) needsNode(`Node's module '${specifier}'`);
      return;
    }
    if (name.startsWith('argus:src/node/')) noteAppImport(specifier);
    const warning =
      `${caller.name} imports Node's '${specifier}', which a device does not have. Metro refuses ` +
      'such an import. If only tests use this code, add the file to `tooling`.';
    if (REACHES_MACHINE.test(name)) throw notFound({ ...target, problem: warning });
    if (target.isSpelledOut && name.startsWith('argus:src/node/') && !warned.has(warning)) {
      warned.add(warning);
      noteLog('warn', warning);
    }
  }

  return { assign, checkImport };
}
