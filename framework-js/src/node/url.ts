import path from 'path-browserify';
import { URL, URLSearchParams as StandardSearchParams } from 'whatwg-url-minimum';

import { lacking } from './internal/lacking';
import { fileURLToPath, isUrl, urlToHttpOptions } from './internal/urls';

const legacy = require('url/') as { format(url: unknown): string };

/** In Node this is also the global. Here a test's global may be the device's, so its instances count. */
class URLSearchParams extends StandardSearchParams {
  static [Symbol.hasInstance](value: unknown): boolean {
    const { URLSearchParams: global } = globalThis as { URLSearchParams?: new () => object };
    const prototypes = [StandardSearchParams.prototype, global?.prototype ?? {}] as object[];
    return prototypes.some((prototype) => Object.prototype.isPrototypeOf.call(prototype, value as object));
  }
}

function format(address: unknown, keep: { auth?: boolean; fragment?: boolean; search?: boolean } = {}): string {
  if (!isUrl(address) || Object.getPrototypeOf(address) === Object.prototype) return legacy.format(address);
  const url = new URL(address.href);
  if (keep.auth === false) url.username = url.password = '';
  if (keep.fragment === false) url.hash = '';
  if (keep.search === false) url.search = '';
  return url.href;
}

function pathToFileURL(name: string): URL {
  const absolute = path.resolve(name) + (/.\/$/.test(name) ? '/' : '');
  return new URL(`file://${absolute.replace(/[%?#\\\t\n\r]/g, encodeURIComponent)}`);
}

module.exports = {
  ...legacy,
  ...lacking('url', 'domainToASCII domainToUnicode'),
  URL,
  URLSearchParams,
  fileURLToPath,
  format,
  pathToFileURL,
  urlToHttpOptions,
};
