// Where a module of tooling finds what a device lacks. `tools/transform/src/node_globals.rs` sends
// each use of such a name here. The app's modules get no scope, and so see only `globalThis`.

import { replaceProcess, toolingProcess } from '../realm/process';
import { filenameOf, folderOf, isFirstParty } from './paths';

type EngineGlobals = typeof import('../engine/globals');
type Lending = typeof import('../engine/lending');
type NodeGlobals = typeof import('../node/globals');

const lend: Lending['lend'] = (owner, name) => (require('../engine/lending') as Lending).lend(owner, name);

/** `global.process` is the only name that is assigned through a scope. */
function set(_: object, __: string, value: unknown): boolean {
  replaceProcess(value);
  return true;
}

const toolingNames: ProxyHandler<{ readonly module: string }> = {
  set,
  get({ module }, name: string): unknown {
    if (name === 'process') return toolingProcess();
    if (name === 'lend') return lend;
    if (name === '__filename') return filenameOf(module);
    if (name === '__dirname') return folderOf(filenameOf(module));
    return (require('../node/globals') as NodeGlobals).toolingGlobal(name, !isFirstParty(module));
  },
};

export function toolingScope(module: string): object {
  return new Proxy({ module }, toolingNames);
}

/** For Argus's own modules and packages. These use `atob`, which the Hermes of React Native 0.73 lacks. */
export const internalScope = new Proxy({} as Record<string, unknown>, {
  get(_: object, name: string): unknown {
    if (name === 'process') return toolingProcess();
    const present = (globalThis as Record<string, unknown>)[name];
    return name === 'atob' ? (present ?? (require('../engine/globals') as EngineGlobals).atob) : present;
  },
});
