// The parts of Node's `util` that need nothing from Node.

import { format, inspect as inspectValue } from '../console/format';

type Callable = (this: unknown, ...args: unknown[]) => unknown;

const timers = globalThis as Record<string, unknown>;
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

export { format };

export const inspect = Object.assign((...args: Parameters<typeof inspectValue>) => inspectValue(...args), {
  custom: Symbol.for('nodejs.util.inspect.custom'),
});

function promisifyFunction(original: Callable & { [PROMISIFIED]?: Callable }): Callable {
  // Node's own timers take their callback first, and say so through the symbol.
  if (original === timers['setTimeout'] && original[PROMISIFIED] === undefined) {
    return (delay, value) => new Promise((resolve) => original(() => resolve(value), delay));
  }
  if (original === timers['setImmediate'] && original[PROMISIFIED] === undefined) {
    return (value) => new Promise((resolve) => original(() => resolve(value)));
  }
  function promisified(this: unknown, ...args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  }
  return original[PROMISIFIED] ?? promisified;
}

export const promisify = Object.assign(promisifyFunction, { custom: PROMISIFIED });

export function inherits(child: { prototype: object }, parent: { prototype: object }): void {
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

export function deprecate(original: Callable): Callable {
  return original;
}

export function stripVTControlCharacters(text: string): string {
  // oxlint-disable-next-line no-control-regex -- terminal escapes start with one
  return text.replace(/\u001B\[[\d;?]*[A-Za-z]/g, '');
}

export default { format, inspect, promisify, inherits, deprecate, stripVTControlCharacters };
