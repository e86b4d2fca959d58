// Which of the project's functions have run. A result depends on those alone.

import type { Definition, Program } from '../program';
import { append, dictionary, each, list, objectKeys } from './primordials';
import { jsonCount, jsonList, jsonString } from './serialize';

let definitionsByPiece: Program['definitionsByPiece'] = dictionary();
const hasShownPosition = dictionary<true>();

export function installFunctions(program: Program): void {
  definitionsByPiece = program.definitionsByPiece;
}

/** An edit to any function of the module can move the position, so the module then counts whole. */
export function notePositionSeen(module: string): void {
  hasShownPosition[module] = true;
}

function moduleJson(definition: Definition): string {
  const marks = definition[3]!();
  const numbers = list<number>();
  for (let i = 0; i < marks.length; i++) {
    if (marks[i] === 1) append(numbers, i);
  }
  return '[' + jsonString(definition[0].name) + ',' + jsonList(numbers, jsonCount) + ']';
}

export function functionsRunJson(): string {
  const marked = list<Definition>();
  each(objectKeys(definitionsByPiece), (piece) => {
    each(definitionsByPiece[piece]!, (definition) => {
      if (definition.length > 3 && hasShownPosition[definition[0].name] !== true) append(marked, definition);
    });
  });
  return jsonList(marked, moduleJson);
}
