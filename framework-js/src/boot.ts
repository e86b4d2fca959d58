// The first code to run. The linker places it at the head of the prelude, outside the module
// table, so it can import nothing and must need no lowering helper.

import type { Answers, Chunk, Definition, Epilogue, Factory, Links, Program, Settings, Slot } from './program';

declare const HermesInternal: { getEpilogues(): (Uint8Array | undefined)[] };

// Well below the number of arguments that one call can take.
const DECODE_BATCH = 16384;

/** The bytes after the bytecode are UTF-16: a line of settings, then the bundle's code. */
function readEpilogue(): string {
  const epilogues = HermesInternal.getEpilogues();
  // The VM's own built-in bytecode comes first.
  const bytes = epilogues[epilogues.length - 1];
  if (bytes === undefined) throw new Error('This is a prelude. Run it with argus-run-one.');
  const units = new Uint16Array(bytes.buffer);
  let text = '';
  for (let start = 0; start < units.length; start += DECODE_BATCH) {
    const batch = units.subarray(start, start + DECODE_BATCH);
    text += Reflect.apply(String.fromCharCode, undefined, batch) as string;
  }
  return text;
}

function createProgram(chunks: readonly Chunk[], chunkSize: number, firstLines: () => string): Program {
  const text = readEpilogue();
  const lineEnd = text.indexOf('\n');
  const settings = JSON.parse(text.slice(0, lineEnd)) as Settings;
  // oxlint-disable-next-line no-eval -- the epilogue is source text
  const evaluate: (code: string) => unknown = eval;
  const code = text.slice(lineEnd + 1);
  // A bundle without modules is one line of JSON.
  const entries = (code[0] === '{' ? JSON.parse(code.slice(0, code.indexOf('\n'))) : evaluate(code)) as Epilogue;
  // These are read and cut off now, because `Object.prototype` could later supply them.
  const overrides = entries.modules;
  const answered = Object.setPrototypeOf(settings.answers.modules, null) as Answers['modules'];
  const loaded = Object.create(null) as Record<Slot, { exports: unknown } | undefined>;
  const compiled = Object.create(null) as Record<Slot, Factory | undefined>;
  const apply = Reflect.apply;

  function definition(slot: Slot): Definition {
    const found = answered[slot] ?? overrides?.(slot) ?? chunks[(slot / chunkSize) | 0]?.(slot);
    if (found === undefined) throw new Error(`Argus linked no module at slot ${slot}.`);
    return found;
  }

  function factory(slot: Slot, source: Factory | string): Factory {
    if (typeof source === 'function') return source;
    const made = compiled[slot] ?? (evaluate(source) as Factory);
    compiled[slot] = made;
    return made;
  }

  function mappings(slot: Slot): string | undefined {
    const found = answered[slot]?.[4] ?? overrides?.(slot, true) ?? chunks[(slot / chunkSize) | 0]?.(slot, true);
    return typeof found === 'string' ? found : undefined;
  }

  function requireLinked(links: Links, specifier: string, otherwise: () => unknown): unknown {
    for (let i = 0; i < links.length; i += 3) {
      if (links[i] !== specifier) continue;
      const target = links[i + 1];
      if (typeof target === 'number') return requireInternal(target);
      throw new Error(target);
    }
    return otherwise();
  }

  function requireInternal(slot: Slot): unknown {
    const known = loaded[slot];
    if (known !== undefined) return known.exports;
    const found = definition(slot);
    const name = found[0];
    const require = (specifier: string): unknown =>
      requireLinked(found[1], specifier, () =>
        requireLinked(program.askForLinks?.(name, specifier) ?? [], specifier, () => {
          throw new Error(`Cannot find module '${specifier}' from '${name}'`);
        }),
      );
    if (found[3] === null) throw new Error(`Argus linked no code for ${name}.`);
    const module = { exports: {} };
    loaded[slot] = module;
    try {
      const parameters = [module, module.exports, require, name, '', undefined, program.internalScope];
      apply(factory(slot, found[3]), module.exports, parameters);
    } catch (error) {
      loaded[slot] = undefined;
      throw error;
    }
    return module.exports;
  }

  const program: Program = {
    settings,
    entries,
    definition,
    factory,
    mappings,
    firstLines,
    requireInternal,
    askForLinks: undefined,
    internalScope: undefined,
  };
  return program;
}

/** Only this function and `run` ever hold the nonce. */
export function boot(
  chunks: readonly Chunk[],
  chunkSize: number,
  firstLines: () => string,
  main: Slot,
  nonce: string,
): void {
  const program = createProgram(chunks, chunkSize, firstLines);
  const framework = program.requireInternal(main) as { run(nonce: string, program: Program): void };
  framework.run(nonce, program);
}
