// The files of the workspace, read through the host. Paths are absolute, as tests see them. Each
// function throws an error that names the path if it is outside the workspace.

import { VIRTUAL_ROOT, folderOf, normalize } from '../modules/paths';
import { ask, hasLackedAnswer, tryAsk } from './requests';

export type Kind = 'file' | 'folder';

/** `Folder` in `tools/bundle`. */
interface Folder {
  readonly realPath: string;
  readonly entries: readonly Entry[];
}

interface Entry {
  readonly name: string;
  readonly isFolder: boolean;
  /** Where a link leads. */
  readonly target: string | null;
}

/** The files that stack traces have named, and that this run has not asked for together yet. */
const filesOnStacks = new Set<string>();

export function noteFileOnStack(path: string): void {
  filesOnStacks.add(path);
}

/**
 * A tool that looks at one file of a stack trace goes on to the others, as `jest-expo` does for
 * each native module. A run that will be discarded asks for them all, which saves a run for each.
 */
function askForFile(kind: 'file' | 'folder', subject: string, file: string): unknown {
  try {
    return ask(kind, '', subject);
  } finally {
    if (hasLackedAnswer() && filesOnStacks.has(file)) {
      for (const other of filesOnStacks) {
        tryAsk('folder', '', folderOf(other));
        tryAsk('file', '', other);
      }
      filesOnStacks.clear();
    }
  }
}

function askForFolder(path: string): Folder | undefined {
  return (ask('folder', '', path) as Folder | null) ?? undefined;
}

/**
 * Looks in the listing of the parent. One answer then serves for every name in that folder, even
 * for one that is different on each run.
 */
function find(path: string): { kind: Kind; realPath: string } | undefined {
  if (path === VIRTUAL_ROOT) return { kind: 'folder', realPath: path };
  const parent = folderOf(path);
  // What tests see as `/` stands for several folders, and so has no listing.
  if (parent === '') {
    const folder = askForFolder(path);
    if (folder !== undefined) return { kind: 'folder', realPath: folder.realPath };
    return ask('file', '', path) === null ? undefined : { kind: 'file', realPath: path };
  }
  const name = path.slice(parent.length + 1);
  const folder = (askForFile('folder', parent, path) as Folder | null) ?? undefined;
  const entry = folder?.entries.find((it) => it.name === name);
  if (folder === undefined || entry === undefined) return undefined;
  return { kind: entry.isFolder ? 'folder' : 'file', realPath: entry.target ?? `${folder.realPath}/${name}` };
}

export function kindOf(path: string): Kind | undefined {
  return find(normalize(path))?.kind;
}

/** The path with its links followed. */
export function realPath(path: string): string | undefined {
  return find(normalize(path))?.realPath;
}

export function listFolder(path: string): { name: string; kind: Kind }[] | undefined {
  return askForFolder(normalize(path))?.entries.map(({ name, isFolder }) => ({
    name,
    kind: isFolder ? 'folder' : 'file',
  }));
}

/** Each character is one byte. */
export function readLatin1(path: string): string | undefined {
  return (askForFile('file', normalize(path), path) as string | null) ?? undefined;
}

export function readBytes(path: string): Uint8Array | undefined {
  const text = readLatin1(path);
  if (text === undefined) return undefined;
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
