// Node's conversions from a `URL`. They go by its text, since it may be the device's class.

import { URL } from 'whatwg-url-minimum';

import { codedError } from './errors';

export function isUrl(value: unknown): value is { href: string } {
  const { href, protocol, path } = Object(value) as Record<string, unknown>;
  // What the legacy `url.parse()` returns has a `path`.
  return typeof href === 'string' && typeof protocol === 'string' && path === undefined;
}

export function fileURLToPath(address: unknown): string {
  const url = new URL(String(address));
  if (url.protocol !== 'file:') throw codedError('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file', TypeError);
  return decodeURIComponent(url.pathname);
}

export function urlToHttpOptions(address: unknown): Record<string, unknown> {
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = new URL(String(address));
  return {
    protocol,
    hostname: hostname.replace(/^\[(.*)\]$/, '$1'),
    hash,
    search,
    pathname,
    path: pathname + search,
    href,
    ...(port !== '' && { port: Number(port) }),
    ...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}
