import { format, inspect } from '../console/format';
import { nextTick } from '../loop/loop';
import { NODE_GLOBALS } from './globals';
import { isDeeplyEqual } from './internal/deep-equality';
import { codedError, wrongType } from './internal/errors';
import { lacking } from './internal/lacking';
import { withLazy } from './internal/lazy';

type Callable = (this: unknown, ...args: unknown[]) => unknown;

const timers = globalThis as Record<string, unknown>;
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

function promisify(original: Callable & { [PROMISIFIED]?: Callable }): Callable {
  if (typeof original !== 'function') throw wrongType('original', 'of type function', original);
  const custom = original[PROMISIFIED];
  if (custom !== undefined) return custom;
  // Node's own timers take their callback first, and say so through the symbol.
  if (original === timers['setTimeout']) {
    return (delay, value) => new Promise((resolve) => original(() => resolve(value), delay));
  }
  if (original === timers['setImmediate']) {
    return (value) => new Promise((resolve) => original(() => resolve(value)));
  }
  return function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  };
}
promisify.custom = PROMISIFIED;

function callbackify(original: (...args: unknown[]) => Promise<unknown>): Callable {
  return function callbackified(...args) {
    const callback = args.pop() as Callable;
    const falsy = (): Error => codedError('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value');
    original.apply(this, args).then(
      (value) => nextTick(callback, null, value),
      (error: unknown) => nextTick(callback, error || falsy()),
    );
  };
}

function inherits(child: { prototype: object }, parent: { prototype: object }): void {
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** Node prints these only for the sections that `NODE_DEBUG` names, and Argus never does. */
function debuglog(): object {
  return Object.assign(() => {}, { enabled: false });
}

function stripVTControlCharacters(text: string): string {
  // oxlint-disable-next-line no-control-regex -- terminal escapes start with one
  return text.replace(/\u001B\[[\d;?]*[A-Za-z]/g, '');
}

const { TextDecoder, TextEncoder } = NODE_GLOBALS;

module.exports = withLazy(
  {
    ...lacking(
      'util',
      `MIMEParams MIMEType aborted getCallSites getSystemErrorMap getSystemErrorName isBoolean isBuffer isDate
      isError isFunction isNull isNullOrUndefined isNumber isObject isPrimitive isRegExp isString isSymbol
      isUndefined log parseArgs parseEnv styleText toUSVString transferableAbortController transferableAbortSignal`,
    ),
    _extend: Object.assign,
    callbackify,
    debug: debuglog,
    debuglog,
    deprecate: (original: Callable) => original,
    format,
    formatWithOptions: (_: object, ...args: unknown[]) => format(...args),
    inherits,
    inspect: Object.assign((...args: Parameters<typeof inspect>) => inspect(...args), {
      custom: Symbol.for('nodejs.util.inspect.custom'),
      defaultOptions: {},
    }),
    isArray: Array.isArray,
    isDeepStrictEqual: isDeeplyEqual,
    promisify,
    stripVTControlCharacters,
  },
  { TextDecoder, TextEncoder, types: (): unknown => require('./util/types') },
);
