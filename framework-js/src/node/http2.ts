// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = { ...lacking('http2', 'connect createSecureServer createServer getDefaultSettings'), constants: {} };
