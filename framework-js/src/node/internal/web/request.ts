import { URL } from 'whatwg-url-minimum';

import { AbortSignal, type Signal } from './abort';
import { Body } from './body';
import { Headers, type HeadersInit } from './headers';

/** The options that a request only keeps, with their defaults. */
const SETTINGS = {
  cache: 'default',
  credentials: 'same-origin',
  destination: '',
  duplex: 'half',
  integrity: '',
  keepalive: false,
  mode: 'cors',
  redirect: 'follow',
  referrer: 'about:client',
  referrerPolicy: '',
};

interface RequestInit extends Partial<typeof SETTINGS> {
  method?: string;
  headers?: HeadersInit;
  body?: unknown;
  signal?: Signal | null;
}

/** This class's instances or the device's, which keeps its body as `_bodyInit`. */
interface AnyRequest extends RequestInit {
  url: string;
  _bodyInit?: unknown;
}

function isRequest(input: unknown): input is AnyRequest {
  return typeof input === 'object' && input !== null && 'url' in input && 'method' in input;
}

function absoluteUrl(address: string): string {
  if (!URL.canParse(address)) throw new TypeError(`Failed to parse URL from ${address}`);
  return new URL(address).href;
}

export class Request extends Body {
  readonly url: string;
  readonly method: string;
  readonly signal: AbortSignal;

  constructor(input: unknown, options?: RequestInit | null) {
    const init = options ?? {};
    const base: AnyRequest = isRequest(input) ? input : { url: String(input) };
    const given = init.method ?? base.method ?? 'GET';
    const method = /^(?:delete|get|head|options|post|put)$/i.test(given) ? given.toUpperCase() : given;
    const body = init.body ?? base.body ?? base._bodyInit ?? null;
    if (body !== null && (method === 'GET' || method === 'HEAD')) {
      throw new TypeError('Request with GET/HEAD method cannot have body.');
    }
    super(body, new Headers(init.headers ?? base.headers));
    this.url = absoluteUrl(base.url);
    this.method = method;
    const signal = init.signal === undefined ? base.signal : init.signal;
    this.signal = AbortSignal.any(signal ? [signal] : []);
    for (const name of Object.keys(SETTINGS) as (keyof typeof SETTINGS)[]) {
      Reflect.set(this, name, init[name] ?? base[name] ?? SETTINGS[name]);
    }
  }

  clone(): Request {
    return new Request(this, { body: this.copyBody() });
  }

  get [Symbol.toStringTag](): string {
    return 'Request';
  }
}
