/**
 * Node's classes are plain functions, and older subclasses call them on a `this` of their own, which
 * a class forbids. This gives a function with the methods of `Methods`, that runs `initialize`.
 */
export function functionClass<Self extends object, Args extends unknown[]>(
  Methods: new () => Self,
  initialize: (self: Self, ...args: Args) => void,
): new (...args: Args) => Self {
  function constructor(this: Self, ...args: Args): void {
    initialize(this, ...args);
  }
  constructor.prototype = Methods.prototype;
  Object.defineProperty(Methods.prototype, 'constructor', { value: constructor });
  Object.defineProperty(constructor, 'name', { value: Methods.name });
  return Object.setPrototypeOf(constructor, Object.getPrototypeOf(Methods) as object) as new (...args: Args) => Self;
}

/** Runs the constructor of one of Node's classes on an object that exists already. */
export function inherit(self: object, Parent: new (...args: never[]) => object, ...args: unknown[]): void {
  Reflect.apply(Parent, self, args);
}
