const MEANINGS = {
  EBADF: [-9, 'bad file descriptor'],
  EEXIST: [-17, 'file already exists'],
  EINVAL: [-22, 'invalid argument'],
  EISDIR: [-21, 'illegal operation on a directory'],
  ENOENT: [-2, 'no such file or directory'],
  ENOTDIR: [-20, 'not a directory'],
  ENOTEMPTY: [-39, 'directory not empty'],
} as const;

/** The error that Node makes of a failed system call on Linux. */
export function systemError(code: keyof typeof MEANINGS, syscall: string, path?: string): Error {
  const [errno, meaning] = MEANINGS[code];
  const message = `${code}: ${meaning}, ${syscall}${path === undefined ? '' : ` '${path}'`}`;
  return Object.assign(new Error(message), { errno, code, syscall, path });
}
