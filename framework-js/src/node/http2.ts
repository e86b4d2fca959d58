// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = {
  ...lacking(
    'http2',
    `Http2ServerRequest Http2ServerResponse connect createSecureServer createServer getDefaultSettings
    getPackedSettings getUnpackedSettings`,
  ),
  constants: {},
};
