// The synchronous form of each function that `fs` and `fs/promises` share, by its plain name.

import { appendFile, readFile, truncate, writeFile } from './files';
import * as tree from './tree';

const { access, copyFile, cp, mkdir, mkdtemp, readdir, readlink, realpath, rename, rm, rmdir, stat, unlink } = tree;

export const OPERATIONS = {
  access,
  appendFile,
  copyFile,
  cp,
  lstat: stat,
  mkdir,
  mkdtemp,
  readFile,
  readdir,
  readlink,
  realpath,
  rename,
  rm,
  rmdir,
  stat,
  truncate,
  unlink,
  writeFile,
};

/** Files here have no owner, no permissions and no links. */
export const LACKING = 'chmod chown glob lchmod lchown link lutimes opendir statfs symlink utimes';

export const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: tree.COPYFILE_EXCL };
