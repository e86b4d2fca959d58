export type HeadersInit = Iterable<readonly unknown[]> | Record<string, unknown>;
type Entry = [name: string, value: string];

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

function nameOf(name: unknown): string {
  if (!TOKEN.test(String(name))) throw new TypeError(`"${String(name)}" is an invalid header name.`);
  return String(name).toLowerCase();
}

function valueOf(value: unknown): string {
  const text = String(value).replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  // oxlint-disable-next-line no-control-regex -- the standard forbids these
  if (/[\0\n\r\u0100-\uffff]/.test(text)) throw new TypeError(`"${text}" is an invalid header value.`);
  return text;
}

export class Headers {
  readonly #values = new Map<string, string[]>();

  constructor(init: HeadersInit = []) {
    const entries = Symbol.iterator in init ? (init as Iterable<readonly unknown[]>) : Object.entries(init);
    for (const [name, value] of entries) this.#add(name, value);
  }

  /** Interceptors patch `append` to watch its callers, so the constructor does not call it. */
  #add(name: unknown, value: unknown): void {
    const key = nameOf(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), valueOf(value)]);
  }

  append(name: string, value: unknown): void {
    this.#add(name, value);
  }

  set(name: string, value: unknown): void {
    this.#values.set(nameOf(name), [valueOf(value)]);
  }

  delete(name: string): void {
    this.#values.delete(nameOf(name));
  }

  has(name: string): boolean {
    return this.#values.has(nameOf(name));
  }

  get(name: string): string | null {
    const key = nameOf(name);
    return this.#values.get(key)?.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  getSetCookie(): string[] {
    return [...(this.#values.get('set-cookie') ?? [])];
  }

  entries(): IterableIterator<Entry> {
    const names = [...this.#values.keys()];
    names.sort();
    const valuesOf = (name: string): string[] => (name === 'set-cookie' ? this.getSetCookie() : [this.get(name)!]);
    return names.flatMap((name) => valuesOf(name).map((value): Entry => [name, value])).values();
  }

  keys(): IterableIterator<string> {
    return Array.from(this.entries(), ([name]) => name).values();
  }

  values(): IterableIterator<string> {
    return Array.from(this.entries(), ([, value]) => value).values();
  }

  forEach(visit: (value: string, name: string, headers: this) => void, self?: unknown): void {
    for (const [name, value] of this.entries()) visit.call(self, value, name, this);
  }

  [Symbol.iterator](): IterableIterator<Entry> {
    return this.entries();
  }

  get [Symbol.toStringTag](): string {
    return 'Headers';
  }
}

/** For a header that the class adds of itself, which an interceptor should not take for the caller's. */
export const setQuietly = Headers.prototype.set;
