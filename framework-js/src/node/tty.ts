// Colour libraries ask. A test's output goes to a report, never to a terminal.

import { lacking } from './internal/lacking';

module.exports = { ...lacking('tty', 'ReadStream WriteStream'), isatty: () => false };
