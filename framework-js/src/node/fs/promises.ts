import * as files from '../internal/fs/files';
import { LACKING, OPERATIONS, constants } from '../internal/fs/operations';
import { lacking } from '../internal/lacking';
import { withPromise } from '../internal/later';

function openHandle(path: unknown, flags?: string): object {
  const fd = files.open(path, flags);
  return {
    ...lacking('FileHandle', 'chmod chown createReadStream createWriteStream datasync readLines sync truncate utimes'),
    fd,
    appendFile: withPromise((data: unknown, options: files.Options) => files.appendFile(fd, data, options)),
    close: withPromise(() => files.close(fd)),
    read: withPromise((buffer: Uint8Array, ...range: [number?]) => ({
      bytesRead: files.read(fd, buffer, ...range),
      buffer,
    })),
    readFile: withPromise((options: files.Options) => files.readFile(fd, options)),
    stat: withPromise(() => OPERATIONS.stat(files.opened(fd, 'fstat').path)),
    write: withPromise((buffer: unknown, ...range: [number?]) => ({
      bytesWritten: files.write(fd, buffer, ...range),
      buffer,
    })),
    writeFile: withPromise((data: unknown, options: files.Options) => files.writeFile(fd, data, options)),
  };
}

module.exports = {
  ...lacking('fs/promises', `${LACKING} watch`),
  ...Object.fromEntries(Object.entries(OPERATIONS).map(([name, operation]) => [name, withPromise(operation)])),
  constants,
  open: withPromise(openHandle),
};
