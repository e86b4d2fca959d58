// Questions about the real machine. `machine.rs` in `tools/bundle` answers them.

import { ask, canWait } from '../../channel/ask';
import { filenameOf } from '../../modules/paths';
import { needsNode, stopForJest } from '../../realm/needs-node';
import type { Change, Look, OperationError } from '../../wire';
import { fromOutside } from './errors';

/** The system call that an error names, with its path and its destination. */
type Call = [syscall: string, path?: string, dest?: string];
type SystemError = Extract<OperationError, { code: string }>;
type Reply<T> = { Ok?: T; Err?: OperationError & { code?: string } };

const MEANINGS: Record<string, string> = {
  EACCES: 'permission denied',
  EBADF: 'bad file descriptor',
  EEXIST: 'file already exists',
  EINVAL: 'invalid argument',
  EISDIR: 'illegal operation on a directory',
  ENOENT: 'no such file or directory',
  ENOTDIR: 'not a directory',
  ENOTEMPTY: 'directory not empty',
  EPERM: 'operation not permitted',
  EROFS: 'read-only file system',
};

const { stringify } = JSON;
/** Only the run's own write changes a package, and `jest-expo` reads React's files for each native module. */
const ofPackages = new Map<string, unknown>();

/** A `..` stays, since it may follow a link. The empty path names nothing. */
export function absolute(path: string): string {
  const whole = path === '' || path[0] === '/' ? path : `${filenameOf('')}/${path}`;
  return whole.replace(/\/\.(?=\/)/g, '');
}

export function systemError({ code, errno, advice }: SystemError, [syscall, path, dest]: Call): Error {
  const places = [path, dest].flatMap((place) => (place === undefined ? [] : ` '${place}'`));
  const meaning = MEANINGS[code] ?? needsNode(`${code} from ${syscall}`);
  const error = fromOutside(new Error(`${code}: ${meaning}, ${syscall}${places.join(' ->')}${advice}`));
  return Object.assign(error, { errno, code, syscall }, path !== undefined && { path }, dest && { dest });
}

export function valueOf<T>({ Ok, Err }: Reply<T>, ...call: Call): T {
  if (Err === undefined) return Ok as T;
  throw 'what' in Err ? needsNode(Err.what) : systemError(Err, call);
}

export function look<T>(path: string, operation: Look): Reply<T> {
  const key = path + stringify(operation);
  const reply = ofPackages.get(key) ?? ask('read', absolute(path), stringify(operation));
  if (path.includes('/node_modules/')) ofPackages.set(key, reply);
  return reply as Reply<T>;
}

export function change<T>(path: string, operation: Change): Reply<T> {
  if (!canWait) stopForJest('a write to the disk, which a stock Hermes V1 cannot wait for');
  ofPackages.clear();
  return ask('write', absolute(path), stringify(operation)) as Reply<T>;
}
