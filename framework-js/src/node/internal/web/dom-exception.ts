/** The numbers that the standard keeps for older code. */
const CODES: Record<string, number> = { InvalidStateError: 11, AbortError: 20, TimeoutError: 23, DataCloneError: 25 };

export class DOMException extends Error {
  constructor(message = '', name = 'Error') {
    super(message);
    Object.defineProperty(this, 'name', { value: name, writable: true, configurable: true });
  }

  get code(): number {
    return CODES[this.name] ?? 0;
  }
}
