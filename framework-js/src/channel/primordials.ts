// The built-ins that the runner and the result channel rely on, captured before any test code runs.
//
// Code that must survive tampering uses only these, operators and index loops. It avoids spread,
// default and rest parameters, array destructuring, `for...of`, classes and `await`, which may be
// lowered to code that a test can reach.

export type Callable = (this: unknown, ...args: never[]) => unknown;

/** An array without a prototype: no methods, and no inherited setter to swallow an element. */
export interface List<T> {
  length: number;
  [index: number]: T;
}

declare const print: (text: string) => void;

export const realm = globalThis as unknown as Record<PropertyKey, unknown>;
export const printLine = print;
export const encodeText = encodeURI;
export const realNow = Date.now;
export const RealError = Error;
export const RealPromise = Promise;
export const RealProxy = Proxy;
export const toText = String;
export const floor = Math.floor;
export const isArray = Array.isArray;
export const isSame = Object.is;
export const objectKeys = Object.keys;
export const ownSymbols = Object.getOwnPropertySymbols;
export const getPrototypeOf = Object.getPrototypeOf as (value: unknown) => object | null;
export const ownKeys = Reflect.ownKeys;
export const describeProperty = Reflect.getOwnPropertyDescriptor;
export const deleteProperty = Reflect.deleteProperty;
export const construct = Reflect.construct;
export const apply = Reflect.apply as (fn: unknown, self: unknown, args: ArrayLike<unknown>) => unknown;

const setPrototypeOf = Object.setPrototypeOf;
const defineProperty = Reflect.defineProperty;
const call = Function.prototype.call;

/** Turns a method into a function that takes its receiver first. Call it only at start-up. */
export function uncurry<Self, Args extends unknown[], Result>(
  method: (this: Self, ...args: Args) => Result,
): (self: Self, ...args: Args) => Result {
  return call.bind(method) as (self: Self, ...args: Args) => Result;
}

export const charCodeAt = uncurry<string, [number], number>(String.prototype.charCodeAt);
export const slice = uncurry<string, [number, number?], string>(String.prototype.slice);
export const indexOf = uncurry<string, [string], number>(String.prototype.indexOf);
export const tagOf = uncurry<unknown, [], string>(Object.prototype.toString);
export const hasOwn = uncurry<object, [PropertyKey], boolean>(Object.prototype.hasOwnProperty);
export const isEnumerable = uncurry<object, [PropertyKey], boolean>(Object.prototype.propertyIsEnumerable);
export const isPrototypeOf = uncurry<object, [unknown], boolean>(
  Object.prototype.isPrototypeOf as (value: unknown) => boolean,
);

/** Cuts a fresh object off from `Object.prototype`. */
export function bare<T extends object>(value: T): T {
  return setPrototypeOf(value, null) as T;
}

export function list<T>(): List<T> {
  return bare<T[]>([]);
}

export function dictionary<T>(): Record<string, T | undefined> {
  return bare({});
}

export function append<T>(items: List<T>, item: T): void {
  items[items.length] = item;
}

export function appendAll<T>(items: List<T>, more: ArrayLike<T>, from?: number): List<T> {
  for (let i = from ?? 0; i < more.length; i++) items[items.length] = more[i] as T;
  return items;
}

export function each<T>(items: ArrayLike<T>, visit: (item: T) => void): void {
  for (let i = 0; i < items.length; i++) visit(items[i] as T);
}

export function define(target: object, key: PropertyKey, descriptor: PropertyDescriptor): boolean {
  return defineProperty(target, key, bare(descriptor));
}

/** Defines an ordinary property, whatever setters the target inherits. */
export function put(target: object, key: PropertyKey, value: unknown): boolean {
  return define(target, key, { value, writable: true, configurable: true, enumerable: true });
}

/** Also for an error that stands for one of another realm, and so is no `instanceof Error`. */
export function isError(value: unknown): value is Error {
  return value instanceof RealError || tagOf(value) === '[object Error]';
}

export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

export function putAll(target: object, values: object): void {
  each(objectKeys(values), (name) => put(target, name, (values as Record<string, unknown>)[name]));
}
