// Node's `util.format`.

import { isError } from '../channel/primordials';
import { inspect } from './inspect';

export { inspect } from './inspect';

const PLACEHOLDER = /%[sdifjoOc%]/g;

function asString(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'function') return String(value);
  if (typeof value !== 'object' || value === null || isError(value)) return inspect(value);
  const toString: unknown = (value as { toString?: unknown }).toString;
  const builtIns = [undefined, Object.prototype.toString, Array.prototype.toString, Date.prototype.toString];
  return (builtIns as unknown[]).includes(toString) ? inspect(value, { depth: 0 }) : String(value);
}

function asNumber(value: unknown, convert: (value: string) => number): string {
  if (typeof value === 'bigint') return inspect(value);
  return inspect(typeof value === 'symbol' ? NaN : convert(value as string));
}

function asJson(value: unknown): string {
  try {
    return String(JSON.stringify(value));
  } catch (error) {
    if (error instanceof TypeError && /cyclic|circular/i.test(error.message)) return '[Circular]';
    throw error;
  }
}

function fill(placeholder: string, value: unknown): string {
  switch (placeholder) {
    case '%s':
      return asString(value);
    case '%d':
      return asNumber(value, Number);
    case '%i':
      return asNumber(value, parseInt);
    case '%f':
      return asNumber(value, parseFloat);
    case '%j':
      return asJson(value);
    case '%o':
      return inspect(value, { depth: 4 });
    case '%O':
      return inspect(value);
    default:
      // `%c` styles text in a browser.
      return '';
  }
}

export function format(...args: unknown[]): string {
  const template = args[0];
  const parts: string[] = [];
  let used = 0;
  if (typeof template === 'string' && args.length > 1) {
    used = 1;
    parts.push(
      template.replace(PLACEHOLDER, (placeholder) => {
        if (placeholder === '%%') return '%';
        return used < args.length ? fill(placeholder, args[used++]) : placeholder;
      }),
    );
  }
  const rest = args.slice(used).map((value) => (typeof value === 'string' ? value : inspect(value)));
  return parts.concat(rest).join(' ');
}
