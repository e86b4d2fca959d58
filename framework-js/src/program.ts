// The shapes that Argus sends to a VM, and what the boot code makes of them. Types only.

import type { ModuleHead, QuestionKind, Settings } from './wire';

export type Factory = (
  this: unknown,
  module: { exports: unknown },
  exports: unknown,
  require: (specifier: string) => unknown,
  jest?: unknown,
  nodeGlobals?: object,
) => void;

/** Only a first-party module has mappings, and a mark for each function, which is 1 once that has run. */
export type Definition = readonly [
  head: ModuleHead,
  factory: Factory,
  mappings?: () => string,
  marks?: () => ArrayLike<1 | undefined>,
];

/** What a piece evaluates to. A definition is made only when it is needed. */
export type Piece = readonly (() => Definition)[];

/** Answers that come in advance: the number of the first, then a key and a value for each. */
export type Offer = readonly [firstNumber: number, ...keysAndValues: unknown[]];

export type Reply = readonly [answer: unknown, outdatesModules: boolean, ahead: Offer];

/** The line to Argus. `channel/ask.ts` is its only user. */
export interface Line {
  /** An answer that came in advance, or `undefined`. */
  recall(kind: QuestionKind, subject: string, detail: string): unknown;
  /** Sends a question as JSON, and waits. */
  exchange(question: string): Reply;
  readonly used: ArrayLike<number>;
}

/** What `host/main.cpp` offers. A stock VM has none of it. */
export interface Host {
  /** Waits for the next message from Argus. */
  receive(): string;
  loadPiece(pieceNumber: number): Piece;
  /** Returns once for each test file, each time in a new process. */
  fork(): void;
  /** Returns once a debugger is ready for the file to start. */
  attachDebugger(): void;
  logToDebugger(kind: string, values: unknown[]): void;
}

export interface Program {
  readonly settings: Settings;
  readonly line: Line;
  /** How the boot code gets a module or a link. */
  ask: Line['recall'];
  definition(name: string): Definition;
  /** For a module whose file may have changed since it was first defined. */
  askForDefinition(name: string): Definition;
  /** Loads the code of the modules that came in advance. None of it runs, or counts as used. */
  defineOffered(): void;
  /** The definitions that have been taken from each piece, by the piece's name. */
  readonly definitionsByPiece: Readonly<Record<string, ArrayLike<Definition> | undefined>>;
  /** Set while a debugger is attached. */
  readonly logToDebugger: Host['logToDebugger'] | undefined;
  /** Where Argus's own modules and packages find Node's globals. */
  internalScope: object | undefined;
  /** Loads an `argus:` module. These are never mocked or reset. */
  requireInternal(name: string): unknown;
}
