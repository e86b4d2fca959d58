// `AsyncLocalStorage`. Each promise reaction, timer and tick runs with the stores of the code that
// queued it.

import { apply } from '../channel/primordials';
import { setStoreCarrier } from '../loop/context';
import { lacking } from './internal/lacking';

type Stores = ReadonlyMap<AsyncLocalStorage, unknown>;
type Body = (...args: never[]) => unknown;

let current: Stores = new Map();

function runWith(stores: Stores, body: Body, self: unknown, args: ArrayLike<unknown>): unknown {
  const before = current;
  current = stores;
  try {
    return apply(body, self, args);
  } finally {
    current = before;
  }
}

/** The runner's own callbacks pass through this, so it uses nothing that a test can replace. */
function bind(body: Body): Body {
  const stores = current;
  return function (this: unknown) {
    return runWith(stores, body, this, arguments);
  };
}

/** Carrying slows every promise, so it starts with the first store. */
function withStore(storage: AsyncLocalStorage, store: unknown): Stores {
  setStoreCarrier(bind);
  return new Map(current).set(storage, store);
}

class AsyncLocalStorage {
  static bind = bind;

  static snapshot(): (body: Body, ...args: unknown[]) => unknown {
    const stores = current;
    return (body, ...args) => runWith(stores, body, undefined, args);
  }

  getStore(): unknown {
    return current.get(this);
  }

  run(store: unknown, body: Body, ...args: unknown[]): unknown {
    return runWith(withStore(this, store), body, undefined, args);
  }

  exit(body: Body, ...args: unknown[]): unknown {
    return this.run(undefined, body, ...args);
  }

  enterWith(store: unknown): void {
    current = withStore(this, store);
  }

  disable(): void {
    this.enterWith(undefined);
  }
}

class AsyncResource {
  static bind = bind;

  private readonly stores = current;

  runInAsyncScope(body: Body, self?: unknown, ...args: unknown[]): unknown {
    return runWith(this.stores, body, self, args);
  }

  bind(body: Body): unknown {
    return this.runInAsyncScope(() => bind(body));
  }

  emitDestroy(): this {
    return this;
  }
}

module.exports = {
  ...lacking('async_hooks', 'createHook executionAsyncId executionAsyncResource triggerAsyncId'),
  AsyncLocalStorage,
  AsyncResource,
};
