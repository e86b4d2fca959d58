// Reads the `mappings` of a source map that has one source and no names.

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const CONTINUES = 32;

interface Position {
  readonly line: number;
  readonly column: number;
}

/** The numbers of one segment. Each is the difference from the segment before. */
function decode(segment: string): number[] {
  const numbers = [];
  let value = 0;
  let shift = 0;
  for (let i = 0; i < segment.length; i++) {
    const digit = BASE64.indexOf(segment[i]!);
    value += (digit % CONTINUES) << shift;
    shift += 5;
    if (digit >= CONTINUES) continue;
    numbers.push(value % 2 === 1 ? -(value >> 1) : value >> 1);
    value = shift = 0;
  }
  return numbers;
}

/** The origin of the last token that starts at or before a generated position. All count from 1. */
export function originOf(mappings: string, line: number, column: number): Position | undefined {
  const lines = mappings.split(';', line);
  let origin: Position | undefined;
  for (let index = 0; index < lines.length; index++) {
    let generatedColumn = 1;
    for (const segment of lines[index] === '' ? [] : lines[index]!.split(',')) {
      const numbers = decode(segment);
      generatedColumn += numbers[0]!;
      if (index === line - 1 && generatedColumn > column) break;
      origin = { line: (origin?.line ?? 1) + numbers[2]!, column: (origin?.column ?? 1) + numbers[3]! };
    }
  }
  return origin;
}
