// POSIX paths. Tests see them on every platform.

import path from 'path-browserify';

import { lacking } from './internal/lacking';

const FUNCTIONS = 'basename dirname extname format isAbsolute join normalize parse relative resolve toNamespacedPath';

module.exports = Object.assign(path, lacking('path', 'matchesGlob'), {
  toNamespacedPath: (name: string) => name,
  win32: { ...lacking('path.win32', FUNCTIONS), sep: '\\', delimiter: ';' },
});
