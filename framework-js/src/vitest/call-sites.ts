// After `resolves` or `rejects`, a matcher runs with no frame of the test on the stack. A failure
// and an inline snapshot both need the place of the call, so the flag `error` holds it.

import { chai } from './packages';

type Method = (this: object, ...args: unknown[]) => unknown;

/** `promised` is what `resolves` or `rejects` gave for `assertion`. */
function notingCalls(promised: object, assertion: object): object {
  const noting: object = new Proxy(promised, {
    get(_, key): unknown {
      const member: unknown = Reflect.get(promised, key);
      // A word such as `not` continues the chain.
      if (member === promised) return noting;
      if (typeof member !== 'function') return member;
      return (...args: unknown[]): unknown => {
        chai.util.flag(assertion, 'error', new Error());
        return Reflect.apply(member, promised, args);
      };
    },
  });
  return noting;
}

export function keepCallSites(): void {
  const prototype = chai.Assertion.prototype;
  for (const name of ['resolves', 'rejects']) {
    const promise = Object.getOwnPropertyDescriptor(prototype, name)?.get as Method;
    Object.defineProperty(prototype, name, {
      get(this: object): object {
        return notingCalls(promise.call(this) as object, this);
      },
    });
  }

  const assert = prototype.assert as Method;
  prototype.assert = function (this: object, ...args: unknown[]): void {
    try {
      assert.apply(this, args);
    } catch (failure) {
      const site = chai.util.flag(this, 'error') as Error | undefined;
      if (site !== undefined) Reflect.set(failure as object, 'stack', site.stack);
      throw failure;
    }
  };
}
