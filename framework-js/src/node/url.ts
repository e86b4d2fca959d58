import path from 'path-browserify';
import { URL, URLSearchParams } from 'whatwg-url-minimum';

import { lacking } from './internal/lacking';
import { fileURLToPath, isUrl, urlToHttpOptions } from './internal/urls';

const legacy = require('url/') as { format(url: unknown): string };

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
