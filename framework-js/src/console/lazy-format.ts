// The formatter is ordinary code that few files need: it is loaded late and run on clean built-ins.

import { apply } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import type * as Format from './format';

function formatter(): typeof Format {
  return require('./format') as typeof Format;
}

export function formatLazily(args: ArrayLike<unknown>): string {
  if (args.length === 1 && typeof args[0] === 'string') return args[0];
  return withPristineBuiltins(() => apply(formatter().format, undefined, args) as string);
}

export function inspectLazily(value: unknown): string {
  return withPristineBuiltins(() => formatter().inspect(value));
}
