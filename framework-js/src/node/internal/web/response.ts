import { URL } from 'whatwg-url-minimum';

import { Body } from './body';
import { Headers, setQuietly, type HeadersInit } from './headers';

interface ResponseInit {
  status?: number;
  statusText?: string;
  headers?: HeadersInit | undefined;
}

const WITHOUT_BODY = [204, 205, 304];
const REDIRECTS = [301, 302, 303, 307, 308];

export class Response extends Body {
  static error(): Response {
    return Object.assign(new Response(), { type: 'error', status: 0 });
  }

  static json(data: unknown, init: ResponseInit = {}): Response {
    const text = JSON.stringify(data) as string | undefined;
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const headers = new Headers(init.headers);
    if (!headers.has('content-type')) setQuietly.call(headers, 'content-type', 'application/json');
    return new Response(text, { ...init, headers });
  }

  static redirect(url: unknown, status = 302): Response {
    if (!REDIRECTS.includes(status)) throw new RangeError(`Invalid status code ${status}`);
    return new Response(null, { status, headers: { location: new URL(String(url)).href } });
  }

  readonly status: number;
  readonly statusText: string;
  readonly type: string = 'default';
  readonly url: string = '';
  readonly redirected: boolean = false;

  constructor(body: unknown = null, options?: ResponseInit | null) {
    const { status = 200, statusText = '', headers } = options ?? {};
    if (!(status >= 200 && status <= 599))
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    if (body !== null && WITHOUT_BODY.includes(status)) {
      throw new TypeError(`Response constructor: Invalid response status code ${status}`);
    }
    super(body, new Headers(headers));
    this.status = Number(status);
    this.statusText = statusText;
  }

  get ok(): boolean {
    return this.status >= 200 && this.status <= 299;
  }

  clone(): Response {
    const { status, statusText, type, url, redirected } = this;
    const copy = new Response(this.copyBody(), { headers: this.headers });
    return Object.assign(copy, { status, statusText, type, url, redirected });
  }

  get [Symbol.toStringTag](): string {
    return 'Response';
  }
}
