// Callers tell Node's errors apart by their `code`.

import { state } from '../../runner/state';

const outerPrototypes = new Map<object, object>([[Object.prototype, Object.prototype]]);

function outerCopyOf(prototype: object): object {
  const copy =
    outerPrototypes.get(prototype) ??
    (Object.create(
      outerCopyOf(Object.getPrototypeOf(prototype)),
      Object.getOwnPropertyDescriptors(prototype),
    ) as object);
  outerPrototypes.set(prototype, copy);
  return copy;
}

/** Jest runs tests in a realm of their own, so what Node or Jest throws is no `instanceof` their `Error`. */
export function fromOutside<T extends object>(error: T): T {
  return state.dialect === 'vitest' ? error : Object.setPrototypeOf(error, outerCopyOf(Object.getPrototypeOf(error)));
}

export function codedError(code: string, message: string, kind: ErrorConstructor = Error): Error {
  return fromOutside(Object.assign(new kind(message), { code }));
}

export function wrongType(name: string, expected: string, value: unknown): Error {
  const received = value === null || value === undefined ? String(value) : `type ${typeof value}`;
  const message = `The "${name}" argument must be ${expected}. Received ${received}`;
  return codedError('ERR_INVALID_ARG_TYPE', message, TypeError);
}

export function abortError(cause: unknown): Error {
  return Object.assign(codedError('ABORT_ERR', 'The operation was aborted'), { name: 'AbortError', cause });
}
