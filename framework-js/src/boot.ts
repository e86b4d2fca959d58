// The first code to run. The linker places it at the head of the prelude, outside the module
// table, so it can import nothing and must need no lowering helper. Some of it runs after the
// setup files, and so uses only what is captured here.

import type {
  Chunk,
  ClaimFile,
  Code,
  Definition,
  Epilogue,
  Factory,
  Host,
  Links,
  Piece,
  PieceReference,
  Program,
  Settings,
  Slot,
  TestFile,
} from './program';

declare const HermesInternal: { getEpilogues(): (Uint8Array | undefined)[] };

/** The `require` of a prelude that was compiled with `-commonjs`, for a stock legacy VM. */
interface SegmentRequire {
  (name: string): Piece;
  readonly context: unknown;
}

/** What the linker writes after this module. */
interface Prelude {
  readonly chunks: readonly Chunk[];
  readonly chunkSize: number;
  readonly firstLines: () => string;
  readonly main: Slot;
  readonly segments: SegmentRequire | undefined;
}

interface Asked {
  readonly question: (file: TestFile) => unknown;
  readonly answer: unknown;
}

// Well below the number of arguments that one call can take.
const DECODE_BATCH = 16384;
/** The text of `START_SCRIPT` in `tools/run-one`. */
const BREAK_ON_START = 'debugger;\n//# sourceURL=argus-start.js';

const realm = globalThis as { argusHost?: Host; loadSegment?: (context: unknown, segment: number) => void };
const host = realm.argusHost;
const loadSegment = realm.loadSegment;
const apply = Reflect.apply;
const parseJson = JSON.parse;
const objectKeys = Object.keys;
const setPrototypeOf = Object.setPrototypeOf;
// oxlint-disable-next-line no-eval -- the epilogue is source text
const evaluate: (code: string) => unknown = eval;

let file: TestFile;
/** Only a parent keeps this list. */
let asked: Asked[] | undefined;

/** Cuts an object off from its prototype, which could later supply what the object lacks. */
function bare<T extends object>(value: T): T {
  return setPrototypeOf(value, null) as T;
}

/** On a stock VM the three parts are UTF-16 after the bytecode. The first two are one line each. */
function readEpilogue(): [settings: string, data: string, code: string] {
  if (host !== undefined) return [host.receive(), host.receive(), host.receive()];
  const epilogues = HermesInternal.getEpilogues();
  // The VM's own built-in bytecode comes first.
  const bytes = epilogues[epilogues.length - 1];
  if (bytes === undefined) throw new Error('This is a prelude. Run it with argus-run-one.');
  const units = new Uint16Array(bytes.buffer);
  let text = '';
  for (let start = 0; start < units.length; start += DECODE_BATCH) {
    text += apply(String.fromCharCode, undefined, units.subarray(start, start + DECODE_BATCH)) as string;
  }
  const firstEnd = text.indexOf('\n');
  const secondEnd = text.indexOf('\n', firstEnd + 1);
  return [text.slice(0, firstEnd), text.slice(firstEnd + 1, secondEnd), text.slice(secondEnd + 1)];
}

function parseFile(dataText: string, code: string): TestFile {
  const data = parseJson(dataText) as TestFile;
  bare(data.answers.byRequest);
  bare(data.answers.modules);
  // A bundle without modules of its own is JSON.
  const entries = bare((code[0] === '{' ? parseJson(code) : evaluate(code)) as Epilogue);
  return { path: data.path, snapshots: data.snapshots, answers: data.answers, entries };
}

function fromFile<T>(question: (file: TestFile) => T): T {
  const answer = question(file);
  if (asked !== undefined) asked[asked.length] = { question, answer };
  return answer;
}

/** Compares two values that came from JSON. */
function isSameData(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left !== 'object' || typeof right !== 'object' || left === null || right === null) return false;
  const keys = objectKeys(left);
  const otherKeys = objectKeys(right);
  if (keys.length !== otherKeys.length) return false;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] as keyof object;
    if (key !== otherKeys[i] || !isSameData(left[key], right[key])) return false;
  }
  return true;
}

/** The `ClaimFile` of a parent. */
function forkForFile(): string | undefined {
  const questions = asked!;
  asked = undefined;
  host!.fork();
  const nonce = host!.receive();
  file = parseFile(host!.receive(), host!.receive());
  for (let i = 0; i < questions.length; i++) {
    const earlier = questions[i]!;
    const answer = earlier.question(file);
    if (answer !== earlier.answer && !isSameData(answer, earlier.answer)) return undefined;
  }
  return nonce;
}

function createProgram(prelude: Prelude, settings: Settings): Program {
  const definitions = bare<(Definition | undefined)[]>([]);
  const loaded = bare<Record<Slot, { exports: unknown } | undefined>>({});
  const compiled = bare<Record<Slot, Factory | undefined>>({});
  const pieces = bare<(Piece | undefined)[]>([]);
  const slotsByPiece = bare<Record<string, Slot[] | undefined>>({});
  const chunkOf = (slot: Slot): Chunk | undefined => prelude.chunks[(slot / prelude.chunkSize) | 0];

  function definition(slot: Slot): Definition {
    const known = definitions[slot];
    if (known !== undefined) return known;
    const found = fromFile((it) => it.answers.modules[slot] ?? it.entries.modules?.(slot)) ?? chunkOf(slot)?.(slot);
    if (found === undefined) throw new Error(`Argus linked no module at slot ${slot}.`);
    definitions[slot] = found;
    return found;
  }

  function loadPiece(pieceNumber: number, name: string): Piece {
    const segments = prelude.segments;
    if (segments === undefined) return host!.loadPiece(pieceNumber);
    loadSegment!(segments.context, pieceNumber);
    return segments('./' + name);
  }

  function pieceOf(reference: PieceReference): Piece {
    return (pieces[reference[0]] ??= loadPiece(reference[0], reference[1]));
  }

  function factory(slot: Slot, code: Code): Factory {
    if (typeof code === 'function') return code;
    const known = compiled[slot];
    if (known !== undefined) return known;
    if (typeof code === 'string') return (compiled[slot] = evaluate(code) as Factory);
    const slots = (slotsByPiece[code[1]] ??= bare<Slot[]>([]));
    slots[slots.length] = slot;
    return (compiled[slot] = pieceOf(code)(code[2])[0]);
  }

  function mappings(slot: Slot): string | undefined {
    const code = definition(slot)[3];
    const found =
      typeof code === 'object' && code !== null
        ? pieceOf(code)(code[2], true)
        : (definition(slot)[4] ?? fromFile((it) => it.entries.modules?.(slot, true)) ?? chunkOf(slot)?.(slot, true));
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
    fromFile,
    definition,
    factory,
    mappings,
    firstLines: prelude.firstLines,
    slotsByPiece,
    logToDebugger: settings.isDebugged ? host!.logToDebugger : undefined,
    requireInternal,
    askForLinks: undefined,
    internalScope: undefined,
  };
  return program;
}

/** Only this function, `forkForFile` and `run` ever hold the nonce. The host is sent its own. */
export function boot(prelude: Prelude, sealedNonce: string): void {
  delete realm.argusHost;
  const epilogue = readEpilogue();
  const settings = parseJson(epilogue[0]) as Settings;
  file = parseFile(epilogue[1], epilogue[2]);
  let claimFile: ClaimFile = forkForFile;
  if (settings.isParent) {
    asked = bare<Asked[]>([]);
  } else {
    const nonce = host === undefined ? sealedNonce : host.receive();
    claimFile = () => nonce;
  }
  if (settings.isDebugged) {
    host!.attachDebugger();
    evaluate(BREAK_ON_START);
  }
  const program = createProgram(prelude, settings);
  const framework = program.requireInternal(prelude.main) as { run(claimFile: ClaimFile, program: Program): void };
  framework.run(claimFile, program);
}
