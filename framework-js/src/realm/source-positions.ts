// Turns a position in the VM's stack traces into one in a module.

import { notePositionSeen } from '../channel/functions';
import type { Definition, Program } from '../program';

type Mappings = typeof import('./mappings');

export interface SourcePosition {
  /** The module's name. */
  readonly name: string;
  /** In a package, these two are in the code that Argus made from it. */
  readonly line: number;
  readonly column: number;
}

/** `PRELUDE_PIECE` in `tools/core`. */
const PRELUDE_PIECE = 'argus-prelude.js';

let program: Program;

export function installSourcePositions(running: Program): void {
  program = running;
}

function pieceOf(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

/** Only a module whose definition was taken from its piece can be on a stack. */
function definitionAt(piece: string, line: number): Definition | undefined {
  const definitions = program.definitionsByPiece[piece] ?? [];
  let nearest: Definition | undefined;
  for (let i = 0; i < definitions.length; i++) {
    const { firstLine } = definitions[i]![0];
    if (firstLine <= line && firstLine > (nearest?.[0].firstLine ?? 0)) nearest = definitions[i];
  }
  return nearest;
}

/** The name alone, which no edit inside the module changes. */
export function moduleAt(file: string, line: number): string | undefined {
  return definitionAt(pieceOf(file), line)?.[0].name;
}

/** Lines and columns count from 1. The result is `undefined` for code that is in no module. */
export function sourcePosition(file: string, line: number, column: number): SourcePosition | undefined {
  const piece = pieceOf(file);
  const definition = definitionAt(piece, line);
  if (definition === undefined)
    return piece === PRELUDE_PIECE ? { name: 'argus:src/boot.ts', line, column } : undefined;
  const { name, firstLine } = definition[0];
  notePositionSeen(name);
  const lineInModule = line - firstLine + 1;
  const mappings = definition[2]?.();
  const original = mappings && (require('./mappings') as Mappings).originOf(mappings, lineInModule, column);
  return original ? { name, line: original.line, column: original.column } : { name, line: lineInModule, column };
}
