// Runs React Native's start-up for the globals that it installs, and for nothing else.
//
// The start-up is a series of small steps. They run here outside the module registry, and while
// they do, the rest of React Native is inert: no native module is asked for, no error handler is
// set, and nothing is loaded before the project has mocked it. A global loads its real module when
// a test first reads it.

import { noteLog } from '../../channel/notes';
import { filenameOf, folderOf } from '../../modules/paths';
import { asApp, createResolver, type Caller } from '../../modules/resolver';
import type { Slot } from '../../program';
import { currentLoading } from './setup-files';

/** These patterns match paths inside the `react-native` package. */
const STEP = /^(Libraries\/Core\/(InitializeCore|setUp|polyfill)|src\/(setup-env|private\/setup\/))/;
/** Some steps depend on a feature flag. With no native module, a flag has its default. */
const FEATURE_FLAGS = /^src\/private\/featureflags\/ReactNativeFeatureFlags/;
/** Argus and Hermes provide what the first four install. The others install no global. */
const SKIPPED = /Timers|Performance|Promise|Regenerator|ErrorHandling|BatchedBridge/;
const POLYFILL_FUNCTIONS = /^Libraries\/Utilities\/PolyfillFunctions/;
const ENTRY = 'Libraries/Core/InitializeCore';

/** Each of its properties is itself, and calling it does nothing. */
const inert: unknown = new Proxy(function () {}, { get: () => inert });

/** The setup file that calls this must have a link to the entry. */
export function runStartUp(polyfillFunctions: object): void {
  const { program, registry } = currentLoading();
  const resolver = createResolver(program);
  const entry = resolver.resolve(registry.entry(), `react-native/${ENTRY}`, 'module').slot;
  if (entry === undefined) return;
  const entryName = program.definition(entry)[0];
  const packageFolder = entryName.slice(0, entryName.lastIndexOf(ENTRY));
  const steps = new Map<Slot, { exports: unknown }>();
  let isStarting = true;

  function requireFrom(caller: Caller, specifier: string): unknown {
    const slot = isStarting ? resolver.resolve(caller, specifier, 'module').slot : undefined;
    if (slot === undefined) return registry.requireActual(caller, specifier);
    const name = program.definition(slot)[0];
    const path = name.slice(packageFolder.length);
    if (!name.startsWith(packageFolder) || path.startsWith('node_modules/')) {
      return registry.requireActual(caller, specifier);
    }
    if (POLYFILL_FUNCTIONS.test(path)) return polyfillFunctions;
    const isRun = (STEP.test(path) && !SKIPPED.test(path)) || FEATURE_FLAGS.test(path);
    return isRun ? runStep(slot) : inert;
  }

  function runStep(slot: Slot): unknown {
    const known = steps.get(slot);
    if (known !== undefined) return known.exports;
    const [name, links, , code] = program.definition(slot);
    const caller: Caller = { slot, name, folder: folderOf(filenameOf(name)), links, isTooling: asApp };
    const require = (specifier: string): unknown => requireFrom(caller, specifier);
    const module = { exports: {} };
    steps.set(slot, module);
    try {
      program.factory(slot, code!).call(module.exports, module, module.exports, require);
    } catch (error) {
      noteLog('warn', `Some of React Native's globals may be missing, since ${name} threw ${String(error)}`);
    }
    return module.exports;
  }

  // A project may have mapped the entry to a mock of its own.
  if (entryName.includes(ENTRY)) runStep(entry);
  isStarting = false;
}
