module.exports = (globalThis as { process?: unknown }).process;
