// Turns a position in the VM's stack traces into one in a module.

import type { PieceReference, Program, Slot } from '../program';

type Mappings = typeof import('./mappings');

export interface SourcePosition {
  readonly slot: Slot;
  /** The module's name. */
  readonly name: string;
  readonly line: number;
  readonly column: number;
  /** False for a package, whose position is in the code that Argus made from it. */
  readonly isExact: boolean;
}

/** These are in `program.rs` in `tools/core`. */
const PRELUDE_PIECE = 'argus-prelude.js';
const EPILOGUE_PIECE = 'argus-epilogue.js';
const TEXT_PIECE_PREFIX = 'argus-module-';
/** The first line of a module that was kept as text opens its function. */
const TEXT_FIRST_LINE = 2;

let program: Program;
let preludeLines: readonly number[] | undefined;

export function installSourcePositions(running: Program): void {
  program = running;
}

/** The last slot that starts at or before the line. */
function preludeSlotAt(line: number): readonly [Slot, number] | undefined {
  preludeLines ??= JSON.parse(program.firstLines()) as number[];
  let low = 0;
  let high = preludeLines.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (preludeLines[middle]! <= line) low = middle + 1;
    else high = middle;
  }
  return low === 0 ? undefined : [low - 1, preludeLines[low - 1]!];
}

/** Only a module whose code was taken from its piece can be on a stack. */
function compiledSlotAt(piece: string, line: number): readonly [Slot, number] | undefined {
  const slots = program.slotsByPiece[piece] ?? [];
  let nearest: readonly [Slot, number] | undefined;
  for (let i = 0; i < slots.length; i++) {
    const firstLine = (program.definition(slots[i]!)[3] as PieceReference)[3];
    if (firstLine <= line && firstLine > (nearest?.[1] ?? 0)) nearest = [slots[i]!, firstLine];
  }
  return nearest;
}

/** The slot whose code holds the line, and the line on which that code starts. */
function slotAt(piece: string, line: number): readonly [Slot, number] | undefined {
  if (piece === PRELUDE_PIECE) return preludeSlotAt(line);
  if (piece === EPILOGUE_PIECE)
    return program.fromFile((file) => file.entries.firstLines).findLast((start) => start[1] <= line);
  if (!piece.startsWith(TEXT_PIECE_PREFIX)) return compiledSlotAt(piece, line);
  return [Number(piece.slice(TEXT_PIECE_PREFIX.length)), TEXT_FIRST_LINE];
}

/** Lines and columns count from 1. The result is `undefined` for code that is in no module. */
export function sourcePosition(file: string, line: number, column: number): SourcePosition | undefined {
  const found = slotAt(file.slice(file.lastIndexOf('/') + 1), line);
  if (found === undefined) return undefined;
  const [slot, firstLine] = found;
  const name = program.definition(slot)[0];
  const lineInModule = line - firstLine + 1;
  const mappings = program.mappings(slot);
  const original = mappings && (require('./mappings') as Mappings).originOf(mappings, lineInModule, column);
  return original
    ? { slot, name, line: original.line, column: original.column, isExact: true }
    : { slot, name, line: lineInModule, column, isExact: false };
}
