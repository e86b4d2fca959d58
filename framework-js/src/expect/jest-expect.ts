// Loads Jest's `expect` when a test first needs it, and calls its matchers.

import { append, apply, dictionary, each, isObject, list, put } from '../channel/primordials';
import type { Callable } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';
import { rememberColours } from './colours';
import { shared } from './state';

type Matchers = Record<string, unknown>;

export interface JestExpect {
  (actual: unknown): Matchers;
  extend(matchers: object): void;
  [key: string]: unknown;
}

/** Everything before the matcher's name in `expect(actual).resolves.not.toBe`. */
export interface Subject {
  readonly actual: unknown;
  readonly promise: 'resolves' | 'rejects' | undefined;
  readonly isNot: boolean;
}

/** Jest marks its own matchers with this. */
const BUILT_IN = Symbol.for('$$jest-internal-matcher');
const loadListeners = list<(loaded: JestExpect) => void>();
let loaded: JestExpect | undefined;

export function jestExpect(): JestExpect {
  return (
    loaded ??
    withPristineBuiltins(() => {
      // Under Jest this copy comes first, so what a project's own copy has registered must stay.
      const registered = { ...shared.matchers };
      const expect = (require('expect') as { expect: JestExpect }).expect;
      loaded = expect;
      each(loadListeners, (listener) => listener(expect));
      Object.assign(shared.matchers, registered);
      return expect;
    })
  );
}

/** The way to add matchers without making every file pay for loading the package. */
export function onExpectLoaded(listener: (loaded: JestExpect) => void): void {
  if (loaded === undefined) append(loadListeners, listener);
  else listener(loaded);
}

export function isBuiltIn(matcher: Callable): boolean {
  return (matcher as unknown as Record<symbol, unknown>)[BUILT_IN] === true;
}

function withColours(matcher: Callable, isNot: boolean): Callable {
  function colouring(this: unknown): unknown {
    const result = apply(matcher, this, arguments);
    if (!isObject(result) || result['pass'] !== isNot) return result;
    const message = result['message'];
    if (typeof message !== 'function') return result;
    const plain = rememberColours(message as () => string);
    return { ...result, message: () => plain };
  }
  put(colouring, BUILT_IN, isBuiltIn(matcher));
  return colouring;
}

export function callMatcher(subject: Subject, name: string, args: ArrayLike<unknown>): unknown {
  const expect = jestExpect();
  // Jest's `expect` makes six closures for each matcher that it knows. It is shown only this one.
  const all = shared.matchers;
  shared.matchers = dictionary();
  shared.matchers[name] = withColours(all[name] as Callable, subject.isNot);
  let matchers: Matchers;
  try {
    matchers = expect(subject.actual);
  } finally {
    shared.matchers = all;
  }
  if (subject.promise !== undefined) matchers = matchers[subject.promise] as Matchers;
  if (subject.isNot) matchers = matchers['not'] as Matchers;
  return apply(matchers[name], undefined, args);
}
