declare const module: { exports: unknown };

module.exports = (globalThis as { process?: unknown }).process;
