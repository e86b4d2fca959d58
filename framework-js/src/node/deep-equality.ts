// Node's strict deep equality. Jest's passes over the fields of errors and dates.

type Fields = Record<PropertyKey, unknown>;
/** The pairs that are being compared further up, for cycles. */
type Path = readonly (readonly [unknown, unknown])[];

const BOXES = [Date, Number, String, Boolean];

function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value);
}

function keysOf(value: object): PropertyKey[] {
  return Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
}

/** What an object holds besides its enumerable fields, in an order that matters. */
function stateOf(value: object): unknown[] {
  if (Array.isArray(value)) return [value.length];
  if (value instanceof RegExp) return [value.source, value.flags, value.lastIndex];
  if (value instanceof Error) return [value.name, value.message, value.cause, Reflect.get(value, 'errors')];
  if (value instanceof ArrayBuffer) return [new Uint8Array(value)];
  if (value instanceof DataView) return [new Uint8Array(value.buffer, value.byteOffset, value.byteLength)];
  return BOXES.some((box) => value instanceof box) ? [value.valueOf()] : [];
}

function haveSameMembers(left: Iterable<unknown>, right: Iterable<unknown>, path: Path): boolean {
  const unmatched = [...right];
  for (const member of left) {
    const index = unmatched.findIndex((other) => compare(member, other, path));
    if (index < 0) return false;
    unmatched.splice(index, 1);
  }
  return unmatched.length === 0;
}

function compare(a: unknown, b: unknown, above: Path): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b) || tagOf(a) !== tagOf(b)) return false;
  if (a instanceof WeakMap || a instanceof WeakSet || a instanceof Promise) return false;
  if (above.some(([left, right]) => left === a && right === b)) return true;
  const path: Path = [...above, [a, b]];
  const [keys, otherKeys, otherState] = [keysOf(a), new Set(keysOf(b)), stateOf(b)];
  return (
    keys.length === otherKeys.size &&
    keys.every((key) => otherKeys.has(key) && compare((a as Fields)[key], (b as Fields)[key], path)) &&
    stateOf(a).every((part, index) => compare(part, otherState[index], path)) &&
    (!(a instanceof Map || a instanceof Set) || haveSameMembers(a, b as Iterable<unknown>, path))
  );
}

export function isDeeplyEqual(actual: unknown, expected: unknown): boolean {
  return compare(actual, expected, []);
}
