// Callers tell Node's errors apart by their `code`.

export function codedError(code: string, message: string, kind: ErrorConstructor = Error): Error {
  return Object.assign(new kind(message), { code });
}

export function wrongType(name: string, expected: string, value: unknown): Error {
  const received = value === null || value === undefined ? String(value) : `type ${typeof value}`;
  const message = `The "${name}" argument must be ${expected}. Received ${received}`;
  return codedError('ERR_INVALID_ARG_TYPE', message, TypeError);
}

export function abortError(cause: unknown): Error {
  return Object.assign(codedError('ABORT_ERR', 'The operation was aborted'), { name: 'AbortError', cause });
}
