// Asking about, making, moving and removing files and folders.

import paths from 'path-browserify';

import { codedError } from '../errors';
import { randomBetween } from '../random';
import { systemError } from './errors';
import { readFile, writeFile } from './files';
import { absolute, checkParent, existing, textOf } from './paths';
import { Dirent, Stats } from './stats';
import * as volume from './volume';

interface Options {
  recursive?: boolean;
  force?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
  filter?(source: string, target: string): boolean;
}

export const COPYFILE_EXCL = 1;

/** As in Node, it never throws. Tools search upwards with it, beyond the workspace. */
export function exists(path: unknown): boolean {
  try {
    return volume.kindOf(absolute(path)) !== undefined;
  } catch {
    return false;
  }
}

export function access(path: unknown): void {
  existing(path, 'access');
}

export function stat(path: unknown, options?: Options): Stats | undefined {
  if (options?.throwIfNoEntry === false && !exists(path)) return undefined;
  return new Stats(absolute(path), existing(path, 'stat'));
}

export function realpath(path: unknown): string {
  existing(path, 'realpath');
  return volume.realPath(absolute(path));
}

export function readlink(path: unknown): never {
  existing(path, 'readlink');
  throw systemError('EINVAL', 'readlink', textOf(path));
}

function entriesOf(folder: string, isRecursive: boolean): Dirent[] {
  const entries = volume.list(absolute(folder)).map(({ name, kind }) => new Dirent(name, folder, kind));
  const folders = entries.filter((entry) => isRecursive && entry.isDirectory());
  return entries.concat(folders.flatMap(({ name }) => entriesOf(paths.join(folder, name), true)));
}

export function readdir(path: unknown, options?: Options | null): Dirent[] | string[] {
  if (existing(path, 'scandir') !== 'folder') throw systemError('ENOTDIR', 'scandir', textOf(path));
  const entries = entriesOf(textOf(path), options?.recursive === true);
  if (options?.withFileTypes) return entries;
  return entries.map(({ name, parentPath }) => paths.relative(absolute(path), paths.resolve(parentPath, name)));
}

/** With `recursive`, it returns the first folder that it made. */
export function mkdir(path: unknown, options?: Options | null): string | undefined {
  const folder = absolute(path);
  const kind = volume.kindOf(folder);
  if (kind === 'folder' && options?.recursive) return undefined;
  if (kind !== undefined) throw systemError('EEXIST', 'mkdir', textOf(path));
  const first = options?.recursive ? (mkdir(paths.dirname(folder), options) ?? folder) : undefined;
  checkParent(path, 'mkdir');
  volume.makeFolder(folder);
  return first;
}

export function mkdtemp(prefix: unknown): string {
  const folder = textOf(prefix) + randomBetween(36 ** 5, 36 ** 6).toString(36);
  mkdir(folder);
  return folder;
}

export function unlink(path: unknown): void {
  if (existing(path, 'unlink') === 'folder') throw systemError('EISDIR', 'unlink', textOf(path));
  volume.remove(absolute(path));
}

export function rmdir(path: unknown, options?: Options): void {
  if (existing(path, 'rmdir') !== 'folder') throw systemError('ENOTDIR', 'rmdir', textOf(path));
  if (!options?.recursive && volume.list(absolute(path)).length > 0)
    throw systemError('ENOTEMPTY', 'rmdir', textOf(path));
  volume.remove(absolute(path));
}

export function rm(path: unknown, options?: Options): void {
  if (options?.force && volume.kindOf(absolute(path)) === undefined) return;
  if (existing(path, 'lstat') === 'folder' && !options?.recursive) {
    throw codedError('ERR_FS_EISDIR', `Path is a directory: rm returned EISDIR (is a directory) ${textOf(path)}`);
  }
  volume.remove(absolute(path));
}

export function copyFile(source: unknown, target: unknown, mode = 0): void {
  writeFile(target, readFile(source), { flag: mode & COPYFILE_EXCL ? 'wx' : 'w' });
}

export function cp(source: unknown, target: unknown, options?: Options): void {
  const [from, to] = [textOf(source), textOf(target)];
  if (options?.filter?.(from, to) === false) return;
  if (`${absolute(to)}/`.startsWith(`${absolute(from)}/`)) throw systemError('EINVAL', 'cp', from);
  if (existing(from, 'lstat') === 'file') {
    mkdir(paths.dirname(to), { recursive: true });
    if (options?.force !== false || !exists(to)) copyFile(from, to);
    return;
  }
  if (!options?.recursive) throw codedError('ERR_FS_EISDIR', `Path is a directory: cp returned EISDIR ${from}`);
  mkdir(to, { recursive: true });
  for (const { name } of volume.list(absolute(from))) cp(paths.join(from, name), paths.join(to, name), options);
}

export function rename(source: unknown, target: unknown): void {
  const kind = existing(source, 'rename');
  checkParent(target, 'rename');
  if (absolute(source) === absolute(target)) return;
  if (kind === 'folder' && exists(target)) rmdir(target);
  cp(source, target, { recursive: true });
  volume.remove(absolute(source));
}
