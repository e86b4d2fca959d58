// Loads the packages that word failures. A file whose matchers all pass never needs them.

import { withPristineBuiltins } from '../channel/pristine';

type PrettyFormat = typeof import('pretty-format');
type JestDiff = typeof import('jest-diff');

let prettyFormat: PrettyFormat | undefined;
let jestDiff: JestDiff | undefined;

export function loadPrettyFormat(): PrettyFormat {
  prettyFormat ??= withPristineBuiltins(() => require('pretty-format') as PrettyFormat);
  return prettyFormat;
}

export function loadJestDiff(): JestDiff {
  jestDiff ??= withPristineBuiltins(() => require('jest-diff') as JestDiff);
  return jestDiff;
}
