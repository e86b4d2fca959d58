// What the linker and the VM give to every framework module.

/** Call it inside a function to load a module late. The specifier must be a literal. */
declare const require: (specifier: string) => unknown;
