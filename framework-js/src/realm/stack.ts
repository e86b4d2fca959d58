// Makes `error.stack` name source files. Reports want the VM's own frames, which Argus maps
// exactly even in packages, so text passes through `withRawFrames` on its way out.

import { RealError, charCodeAt, define, dictionary, slice } from '../channel/primordials';
import { withPristineBuiltins } from '../channel/pristine';

type SourceFrames = typeof import('./source-frames');

const NEWLINE = 10;
/** The VM's line for each line that a test was shown. Tools copy such lines from error to error. */
const rawFrames = dictionary<string>();
let hasShownFrames = false;

/** The VM calls this when a stack is first read. Within it, `error.stack` is the VM's own text. */
function prepareStackTrace(error: Error): unknown {
  const stack = error.stack;
  hasShownFrames = true;
  try {
    return withPristineBuiltins(() => {
      const { withSourceFrames } = require('./source-frames') as SourceFrames;
      return withSourceFrames(stack!, error.message, rawFrames);
    });
  } catch {
    // A test may have broken a built-in for good, or have no call stack left. To read a stack must not throw.
    return stack;
  }
}

function setHook(hook: unknown): void {
  define(RealError, 'prepareStackTrace', { value: hook, writable: true, configurable: true });
}

export function installSourceStacks(): void {
  setHook(prepareStackTrace);
}

/** The VM's own stack, with the framework's frames, of an error whose stack nobody has read yet. */
export function wholeStackOf(error: Error): string {
  const hook = RealError.prepareStackTrace;
  setHook(undefined);
  try {
    return error.stack ?? '';
  } finally {
    setHook(hook);
  }
}

export function withRawFrames(text: string): string {
  if (!hasShownFrames) return text;
  let raw = '';
  let start = 0;
  for (let end = 0; end <= text.length; end++) {
    if (end < text.length && charCodeAt(text, end) !== NEWLINE) continue;
    const line = slice(text, start, end);
    // `toThrow` indents the frames that it quotes by two more.
    const quoted = slice(line, 0, 2) === '  ' ? rawFrames[slice(line, 2, line.length)] : undefined;
    raw += (start === 0 ? '' : '\n') + (quoted === undefined ? (rawFrames[line] ?? line) : '  ' + quoted);
    start = end + 1;
  }
  return raw;
}
