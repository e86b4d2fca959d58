// Nothing here depends on the machine, so a result holds on every machine.

import { lacking } from './internal/lacking';

module.exports = {
  ...lacking('os', 'freemem getPriority loadavg networkInterfaces setPriority totalmem uptime userInfo'),
  EOL: '\n',
  devNull: '/dev/null',
  constants: { errno: {}, priority: {}, signals: {} },
  arch: () => 'unknown',
  availableParallelism: () => 1,
  cpus: () => [],
  endianness: () => 'LE',
  homedir: () => '/home',
  hostname: () => 'localhost',
  machine: () => 'unknown',
  platform: () => 'hermes',
  release: () => '',
  tmpdir: () => '/tmp',
  type: () => 'Hermes',
  version: () => '',
};
