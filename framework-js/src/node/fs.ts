// Reads see the workspace, and writes stay in memory.

import { realTimers } from '../loop/loop';
import { close, open, opened, read, write } from './internal/fs/files';
import { LACKING, OPERATIONS, constants } from './internal/fs/operations';
import { Dirent, Stats } from './internal/fs/stats';
import type * as Streams from './internal/fs/streams';
import { exists, stat } from './internal/fs/tree';
import { lacking } from './internal/lacking';
import { withCallback } from './internal/later';

/** A computed specifier keeps a module out of the program until a test asks for it. */
const requireOnDemand = (name: string): unknown => require(name);
const streams = (): typeof Streams => requireOnDemand('./internal/fs/streams') as typeof Streams;

const WITH_SYNC_FORM = `${LACKING} fchmod fchown fdatasync fsync ftruncate futimes readv writev`;

const fs: Record<string, unknown> = {
  ...lacking('fs', WITH_SYNC_FORM),
  ...lacking('fs', WITH_SYNC_FORM.replace(/\w+/g, '$&Sync')),
  ...lacking('fs', 'Dir ReadStream WriteStream openAsBlob unwatchFile watch watchFile'),
  ...constants,
  Dirent,
  Stats,
  constants,
  promises: require('./fs/promises'),
  createReadStream: (path: unknown, options?: string) => streams().createReadStream(path, options),
  createWriteStream: (path: unknown, options?: string) => streams().createWriteStream(path, options),
  exists: (path: unknown, callback: (isThere: boolean) => void) => void realTimers.setImmediate(callback, exists(path)),
  existsSync: exists,
};

const fstat = (descriptor: unknown): unknown => stat(opened(descriptor, 'fstat').path);

for (const [name, operation] of Object.entries({ ...OPERATIONS, close, fstat, open, read, write })) {
  fs[name] = withCallback(operation);
  fs[`${name}Sync`] = operation;
}
for (const name of ['realpath', 'realpathSync']) Object.assign(fs[name] as object, { native: fs[name] });

module.exports = fs;
