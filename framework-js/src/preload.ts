// A parent loads the parts of the framework that most files would each load on first use.

import { each } from './channel/primordials';
import { withPristineBuiltins } from './channel/pristine';
import { jestExpect } from './expect/jest-expect';
import { mocker } from './jest/mocker';
import type { Program } from './program';

/** None of these reads what a test could change, apart from the built-ins, which are put back for them. */
const LOADERS: readonly (() => unknown)[] = [
  jestExpect,
  mocker,
  () => require('jest-each'),
  () => require('pretty-format'),
  () => require('./console/format'),
  () => require('./realm/mappings'),
  () => require('./realm/source-frames'),
  () => require('./snapshots/ledger'),
  () => require('./snapshots/matchers'),
  () => require('./timers/fake-timers'),
];

export function preload(program: Program): void {
  if (program.settings.config.dialect === 'vitest') return;
  try {
    withPristineBuiltins(() => {
      each(LOADERS, (load) => load());
      program.defineOffered();
    });
  } catch {
    // A setup file has broken a built-in for good. A file that needs the module meets that itself.
  }
}
