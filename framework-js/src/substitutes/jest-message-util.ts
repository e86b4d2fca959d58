// What `toThrow` uses to show the error that it caught. Argus maps the frames to the sources.

export function separateMessageFromStack(text: unknown): { message: string; stack: string } {
  const whole = typeof text === 'string' ? text : '';
  const start = whole.search(/\n\s+at /);
  return start < 0 ? { message: whole, stack: '' } : { message: whole.slice(0, start), stack: whole.slice(start) };
}

export function formatStackTrace(stack: string): string {
  return stack.replace(/\n\s+at /g, '\n      at ');
}

export function formatExecError(error: Error & { errors?: unknown[] }): string {
  const parts = (error.errors ?? []).map(
    (part) => `\n\nIncludes: ${(part as Error | undefined)?.stack ?? String(part)}`,
  );
  return separateMessageFromStack(error.stack).stack + parts.join('');
}
