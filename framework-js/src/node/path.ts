// POSIX paths. Tests see them on every platform.

import { VIRTUAL_ROOT } from '../modules/paths';

export const sep = '/';
export const delimiter = ':';

function checked(path: string): string {
  if (typeof path === 'string') return path;
  throw new TypeError(`The "path" argument must be of type string. Received ${typeof path}`);
}

export function isAbsolute(path: string): boolean {
  return checked(path).startsWith('/');
}

function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of path.split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') segments.push(segment);
    else if (segments.length > 0 && segments[segments.length - 1] !== '..') segments.pop();
    else if (!isAbsolute(path)) segments.push(segment);
  }
  return segments;
}

export function normalize(path: string): string {
  const folded = (isAbsolute(path) ? '/' : '') + segmentsOf(path).join('/') || '.';
  return path.endsWith('/') && folded !== '/' ? `${folded}/` : folded;
}

export function join(...paths: string[]): string {
  return normalize(paths.filter((path) => checked(path) !== '').join('/'));
}

export function resolve(...paths: string[]): string {
  const whole = paths.reduce((base, path) => (isAbsolute(path) ? path : `${base}/${path}`), VIRTUAL_ROOT);
  return `/${segmentsOf(whole).join('/')}`;
}

export function relative(from: string, to: string): string {
  const start = segmentsOf(resolve(from));
  const end = segmentsOf(resolve(to));
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return [...start.slice(shared).map(() => '..'), ...end.slice(shared)].join('/');
}

export function dirname(path: string): string {
  const trimmed = checked(path).replace(/\/+$/, '');
  const slash = trimmed.lastIndexOf('/');
  if (slash > 0) return trimmed.slice(0, slash);
  return isAbsolute(path) ? '/' : '.';
}

export function basename(path: string, suffix = ''): string {
  const trimmed = checked(path).replace(/\/+$/, '');
  const base = trimmed.slice(trimmed.lastIndexOf('/') + 1);
  return base !== suffix && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
}

export function extname(path: string): string {
  const base = basename(path);
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

export function parse(path: string): Record<'root' | 'dir' | 'base' | 'ext' | 'name', string> {
  const ext = extname(path);
  const dir = /\/[^/]/.test(path) || isAbsolute(path) ? dirname(path) : '';
  return { root: isAbsolute(path) ? '/' : '', dir, base: basename(path), ext, name: basename(path, ext) };
}

export const posix = { sep, delimiter, isAbsolute, normalize, join, resolve, relative, dirname, basename, extname, parse };
export default { ...posix, posix };
