// Each module runs as tooling, which gets Node, or as the app, which sees only what a device has.

import { ask } from '../channel/ask';
import { noteRole } from '../realm/caller-role';
import { needsNode, noteAppImport, stopForJest } from '../realm/needs-node';
import type { Program } from '../program';
import type { Device, ModuleHead } from '../wire';
import { isFirstParty } from './paths';
import { asApp, asTooling, notFound, standingOf, type Caller, type Target } from './resolver';
import { internalScope } from './scope';

/** The app lacks these even where no entry reaches them. `module` can load the others as tooling. */
const REACHES_MACHINE = /^argus:src\/node\/(?:fs|fs\/promises|module|os)\.ts$/;

export interface Roles {
  /** Makes the caller of a module that is being loaded. */
  assign(head: ModuleHead, isFromApp: boolean): Caller;
  /** Throws for a module that cannot ship, unless the test has replaced the import that is at fault. */
  checkShipping(caller: Caller, isReplaced: (specifier: string) => boolean): void;
  /** Deals with an import of something that only Node has. */
  checkImport(caller: Caller, specifier: string, target: Target): void;
}

/** A package's addon stands in for the native code that it has on a device, as Realm's does. */
function refuseAddon(name: string, isLoadedByApp: boolean): never {
  if (isFirstParty(name) && isLoadedByApp) throw new Error(`The app imports ${name}, which a device cannot load.`);
  return stopForJest(`the native addon ${name}`);
}

export function createRoles(program: Program): Roles {
  let refusals: Device['refusals'] | undefined;
  program.internalScope = internalScope;

  function assign({ name, role, links }: ModuleHead, isLoadedByApp: boolean): Caller {
    if (name.endsWith('.node')) refuseAddon(name, isLoadedByApp);
    const isFromApp = role === 'app' || (role === 'byImporter' && isLoadedByApp);
    // The scan of imports decides, so that it makes no difference who loads the module first.
    const byScan = (): boolean => standingOf(name) === 'tooling';
    const isTooling = isFromApp ? asApp : role === 'tooling' ? asTooling : byScan;
    noteRole(name, isTooling);
    return { name, links, isFromApp, isTooling };
  }

  function checkShipping(caller: Caller, isReplaced: (specifier: string) => boolean): void {
    refusals ??= Object.setPrototypeOf((ask('device', '', '') as Device).refusals, null) as Device['refusals'];
    const refusal = refusals[caller.name]?.find(({ specifier }) => specifier === null || !isReplaced(specifier));
    if (refusal !== undefined && !caller.isTooling()) throw new Error(refusal.message);
  }

  function checkImport(caller: Caller, specifier: string, target: Target): void {
    const name = target.module ?? '';
    // A tool's search for its addon reads call sites, which differ here, so it may miss one that exists.
    if (name === '' && specifier.endsWith('.node') && !isFirstParty(caller.name) && caller.isTooling()) {
      stopForJest(`the native addon of ${caller.name}`);
    }
    if (!target.isBuiltIn) return;
    if (caller.isTooling()) {
      if (target.module === undefined) needsNode(`Node's module '${specifier}'`);
      return;
    }
    if (name.startsWith('argus:src/node/')) noteAppImport(specifier);
    if (!target.isOnlyInNode) return;
    // It may be the package's build for Node. What the one that ships imports is judged apart.
    if (target.isSpelledOut && standingOf(caller.name) === 'otherBuild') return;
    // A package hides an import from Metro by computing its name, as React's `act` does.
    if (!REACHES_MACHINE.test(name) && !(target.isSpelledOut && standingOf(caller.name) === 'shipped')) return;
    const problem =
      `${caller.name} imports Node's '${specifier}', which a device does not have. ` +
      'If only tests use this code, add the file to `tooling`.';
    throw notFound({ ...target, problem });
  }

  return { assign, checkShipping, checkImport };
}
