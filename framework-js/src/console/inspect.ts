// Shows a value much as Node's `util.inspect` does. It calls no getter.

import { isError } from '../channel/primordials';

export interface InspectOptions {
  /** How many levels to open. `null` opens all. */
  readonly depth?: number | null | undefined;
}

interface Walk {
  readonly maxDepth: number;
  /** The objects that are being shown, outermost first. */
  readonly path: readonly object[];
}

const DEFAULT_DEPTH = 2;
const MAX_ITEMS = 100;
const LINE_WIDTH = 72;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const CUSTOM = Symbol.for('nodejs.util.inspect.custom');

function quote(text: string): string {
  const mark = ["'", '"', '`'].find((candidate) => !text.includes(candidate)) ?? "'";
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)/g, (all, char) => (char === '"' ? '"' : all));
  return mark + escaped.split(mark).join(`\\${mark}`) + mark;
}

function showPrimitive(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

function className(value: object): string | undefined {
  const prototype = Object.getPrototypeOf(value) as { constructor?: { name?: unknown } } | null;
  const name = prototype?.constructor?.name;
  return prototype === null ? undefined : typeof name === 'string' && name !== '' ? name : 'Object';
}

/** The whole text of a value that is shown without braces when it has no properties. */
function headline(value: object): string | undefined {
  if (typeof value === 'function') return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
  if (isError(value)) return typeof value.stack === 'string' ? value.stack : `[${String(value)}]`;
  switch (Object.prototype.toString.call(value)) {
    case '[object Date]':
      return Number.isNaN(Number(value)) ? 'Invalid Date' : (value as Date).toISOString();
    case '[object RegExp]':
      return RegExp.prototype.toString.call(value);
    case '[object Number]':
    case '[object Boolean]':
      return `[${className(value)}: ${showPrimitive(value.valueOf())}]`;
    default:
      return undefined;
  }
}

function isIndexed(value: object): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

function showProperty(owner: object, key: string | symbol, walk: Walk): string {
  const property = Object.getOwnPropertyDescriptor(owner, key) ?? {};
  if (property.get) return property.set ? '[Getter/Setter]' : '[Getter]';
  return property.set ? '[Setter]' : show(property.value, walk);
}

function showKey(key: string | symbol): string {
  if (typeof key === 'symbol') return `[${String(key)}]`;
  return IDENTIFIER.test(key) ? key : quote(key);
}

function showItems(value: object, walk: Walk): string[] {
  const some = (count: number, item: (index: number) => string): string[] => {
    const items = Array.from({ length: Math.min(count, MAX_ITEMS) }, (_, index) => item(index));
    return count > MAX_ITEMS ? items.concat(`... ${count - MAX_ITEMS} more items`) : items;
  };
  if (isIndexed(value)) {
    return some(value.length, (index) => (index in value ? show(value[index], walk) : '<empty>'));
  }
  if (!(value instanceof Map || value instanceof Set)) return [];
  const entries = Array.from((value as Map<unknown, unknown>).entries());
  return some(entries.length, (index) => {
    const entry = entries[index] as [unknown, unknown];
    return value instanceof Map ? `${show(entry[0], walk)} => ${show(entry[1], walk)}` : show(entry[0], walk);
  });
}

function prefixOf(value: object): string {
  const name = className(value);
  if (name === undefined) return '[Object: null prototype] ';
  if (value instanceof Map || value instanceof Set) return `${name}(${value.size}) `;
  if (name === 'Object' || name === 'Array') return '';
  return isIndexed(value) ? `${name}(${value.length}) ` : `${name} `;
}

function enclose(open: string, parts: string[], close: string): string {
  if (parts.length === 0) return open + close;
  const line = parts.join(', ');
  if (open.length + line.length <= LINE_WIDTH && !line.includes('\n')) return `${open} ${line} ${close}`;
  return `${open}\n  ${parts.join(',\n').split('\n').join('\n  ')}\n${close}`;
}

function showObject(value: object, outer: Walk): string {
  const walk = { maxDepth: outer.maxDepth, path: outer.path.concat([value]) };
  const indexed = isIndexed(value);
  const keys = (value instanceof Promise ? [] : Reflect.ownKeys(value)).filter(
    (key) =>
      Object.prototype.propertyIsEnumerable.call(value, key) &&
      !(indexed && typeof key === 'string' && /^\d+$/.test(key)),
  );
  const head = headline(value);
  if (head !== undefined && keys.length === 0) return head;
  if (outer.path.length > outer.maxDepth) return head ?? `[${className(value) ?? 'Object: null prototype'}]`;
  const fields = keys.map((key) => `${showKey(key)}: ${showProperty(value, key, walk)}`);
  const prefix = head === undefined ? prefixOf(value) : `${head} `;
  return enclose(prefix + (indexed ? '[' : '{'), showItems(value, walk).concat(fields), indexed ? ']' : '}');
}

function show(value: unknown, walk: Walk): string {
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return showPrimitive(value);
  if (walk.path.includes(value)) return '[Circular]';
  const custom = (value as Record<symbol, unknown>)[CUSTOM];
  const shown: unknown = typeof custom === 'function' ? custom.call(value, walk.maxDepth, {}, inspect) : value;
  if (typeof shown === 'string') return shown;
  return shown === value ? showObject(value, walk) : show(shown, { ...walk, path: walk.path.concat([value]) });
}

export function inspect(value: unknown, options?: InspectOptions): string {
  const depth = options?.depth;
  return show(value, { maxDepth: depth === null ? Infinity : (depth ?? DEFAULT_DEPTH), path: [] });
}
