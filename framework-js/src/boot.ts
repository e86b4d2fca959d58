// The first code to run, and the only code that is in no piece. So it can import nothing, and must
// need no lowering helper. Much of it runs after tests have started, and uses only what is captured here.

import type { Definition, Host, Line, Offer, Piece, Program, Reply } from './program';
import type { Address, ModuleLink, Settings } from './wire';

declare const HermesInternal: { getEpilogues(): (Uint8Array | undefined)[] };
declare const print: (text: string, more: string) => void;

/** The `require` of a prelude that was compiled with `-commonjs`, for a stock legacy VM. */
interface SegmentRequire {
  (name: string): unknown;
  readonly context: unknown;
}

// Well below the number of arguments that one call can take.
const DECODE_BATCH = 16384;
/** The text of `START_SCRIPT` in `tools/run-one`. */
const BREAK_ON_START = 'debugger;\n//# sourceURL=argus-start.js';
/** `FIRST_NUMBER` there. */
const FIRST_REPLY = 1000000000;
const MAIN = 'argus:src/main.ts';

const realm = globalThis as { argusHost?: Host; loadSegment?: (context: unknown, segment: number) => void };
const host = realm.argusHost;
const loadSegment = realm.loadSegment;
const printLine = print;
const apply = Reflect.apply;
const parseJson = JSON.parse;
const setPrototypeOf = Object.setPrototypeOf;
// oxlint-disable-next-line no-eval -- a piece may be source text
const evaluate: (code: string) => unknown = eval;

/** The answers that came in advance, in their order of arrival, and the number of each by its key. */
const offered = bare<unknown[]>([]);
const numbers = bare<Record<string, number | undefined>>({});

/** Cuts an object off from its prototype, which could later supply what the object lacks. */
function bare<T extends object>(value: T): T {
  return setPrototypeOf(value, null) as T;
}

/** On a stock VM the two parts are UTF-16 after the bytecode, and one line each. */
function readOpening(): [settings: string, offer: string] {
  if (host !== undefined) return [host.receive(), host.receive()];
  const epilogues = HermesInternal.getEpilogues();
  // The VM's own built-in bytecode comes first.
  const bytes = epilogues[epilogues.length - 1];
  if (bytes === undefined) throw new Error('This is a prelude. Run it with argus-run-one.');
  const units = new Uint16Array(bytes.buffer);
  let text = '';
  for (let start = 0; start < units.length; start += DECODE_BATCH) {
    text += apply(String.fromCharCode, undefined, units.subarray(start, start + DECODE_BATCH)) as string;
  }
  const end = text.indexOf('\n');
  return [text.slice(0, end), text.slice(end + 1)];
}

function accept(offer: Offer): void {
  let number = offer[0];
  for (let i = 1; i < offer.length; i += 2) {
    numbers[offer[i] as string] = number;
    offered[number++] = offer[i + 1];
  }
}

/** The key marks a line as a question. It is only ever concatenated, so no test can learn it. */
function createLine(key: string, replySegment: number | null, segments: SegmentRequire | undefined): Line {
  const used = bare<number[]>([]);
  const isUsed = bare<Record<number, true | undefined>>({});
  let replies = FIRST_REPLY;

  function recall(kind: string, subject: string, detail: string): unknown {
    const number = numbers[kind + ':' + subject + '\0' + detail];
    if (number === undefined) return undefined;
    if (isUsed[number] !== true) used[used.length] = number;
    isUsed[number] = true;
    return offered[number];
  }

  function exchange(question: string): Reply {
    // With its second argument this call needs as much stack as the one that waits. So a stack
    // that is about to overflow cannot leave a reply unread.
    printLine('\n__ARGUS_ASK__:' + key + ':' + question, '');
    let text: string;
    if (host !== undefined) {
      text = host.receive();
    } else if (segments !== undefined) {
      replies++;
      loadSegment!(segments.context, replySegment!);
      text = segments('./reply-' + replies + '.js') as string;
    } else {
      // This VM cannot wait. Argus stops it, and starts the file again with the answer.
      for (;;);
    }
    const reply = parseJson(text) as Reply;
    accept(reply[2]);
    return reply;
  }

  return { recall, exchange, used };
}

function createProgram(settings: Settings, line: Line, prelude: Piece, segments: SegmentRequire | undefined): Program {
  const pieces = bare<Record<string, Piece | undefined>>({});
  const definitions = bare<Record<string, Definition | undefined>>({});
  const definitionsByPiece = bare<Record<string, Definition[] | undefined>>({});
  const madeByPiece = bare<Record<string, (Definition | undefined)[] | undefined>>({});
  const loaded = bare<Record<string, { exports: unknown } | undefined>>({});

  function loadPiece(name: string, carrier: Address[1]): Piece {
    if (typeof carrier === 'string') return evaluate(carrier) as Piece;
    if (carrier === 0) return prelude;
    if (host !== undefined) return host.loadPiece(carrier);
    loadSegment!(segments!.context, carrier);
    return segments!('./' + name) as Piece;
  }

  function pieceAt(address: Address): Piece {
    // One name can stand for a piece and for its optimised form, which are the same modules.
    return (pieces[address[0]] ??= loadPiece(address[0], address[1]));
  }

  function definitionAt(address: Address): Definition {
    const made = (madeByPiece[address[0]] ??= bare<(Definition | undefined)[]>([]));
    return (made[address[2]] ??= pieceAt(address)[address[2]]!());
  }

  function defineOffered(): void {
    for (const key in numbers) {
      if (key.startsWith('module:')) definitionAt(offered[numbers[key]!] as Address);
    }
  }

  function definition(name: string): Definition {
    return definitions[name] ?? askForDefinition(name);
  }

  function askForDefinition(name: string): Definition {
    const address = program.ask('module', name, '') as Address;
    const found = definitionAt(address);
    const others = (definitionsByPiece[address[0]] ??= bare<Definition[]>([]));
    others[others.length] = found;
    return (definitions[name] = found);
  }

  function requireInternal(name: string): unknown {
    const known = loaded[name];
    if (known !== undefined) return known.exports;
    const found = definition(name);
    const links = found[0].links;
    function require(specifier: string): unknown {
      let index = 0;
      while (index < links.length && links[index]!.specifier !== specifier) index++;
      const target = (index < links.length ? links[index]! : (program.ask('link', specifier, name) as ModuleLink))
        .target;
      if (typeof target === 'string') return requireInternal(target);
      const error: Error & { code?: string } = new Error(target.problem);
      error.code = 'MODULE_NOT_FOUND';
      throw error;
    }
    const module = { exports: {} };
    loaded[name] = module;
    try {
      apply(found[1], module.exports, [module, module.exports, require, undefined, program.internalScope]);
    } catch (error) {
      loaded[name] = undefined;
      throw error;
    }
    return module.exports;
  }

  const program: Program = {
    settings,
    line,
    // All that the framework needs before it can ask has come in advance.
    ask: line.recall,
    definition,
    askForDefinition,
    defineOffered,
    definitionsByPiece,
    logToDebugger: settings.isDebugged ? host!.logToDebugger : undefined,
    requireInternal,
    internalScope: undefined,
  };
  if (settings.isDebugged) {
    // The debugger then shows the project's sources before any of them runs.
    defineOffered();
    host!.attachDebugger();
    evaluate(BREAK_ON_START);
  }
  return program;
}

/** Returns once for each test file, each time in a new process, with the nonce of that run. */
function forkForFile(): string {
  host!.fork();
  const nonce = host!.receive();
  accept(parseJson(host!.receive()) as Offer);
  return nonce;
}

/** Only this file and `run` ever hold the nonce. The host is sent its own, and a parent gets none that can pass a file. */
export function boot(prelude: Piece, segments: SegmentRequire | undefined, sealedNonce: string): void {
  delete realm.argusHost;
  const opening = readOpening();
  const settings = parseJson(opening[0]) as Settings;
  accept(parseJson(opening[1]) as Offer);
  const nonce = host === undefined ? sealedNonce : host.receive();
  const program = createProgram(settings, createLine(nonce, settings.replySegment, segments), prelude, segments);
  const framework = program.requireInternal(MAIN) as { run(claimFile: () => string, program: Program): void };
  framework.run(settings.isParent ? forkForFile : () => nonce, program);
}
