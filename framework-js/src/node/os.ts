import { needsNode } from '../realm/needs-node';
import { machine } from '../realm/node-process';
import { lacking } from './internal/lacking';
import { withLazy } from './internal/lazy';
import { look, valueOf } from './internal/machine';

const UNAME = ['type', 'hostname', 'release', 'version', 'machine'];
const uname = (): string[] => valueOf(look('', { name: 'uname' }), 'uname');

function tmpdir(): string {
  const { env } = machine;
  return String(env['TMPDIR'] || env['TMP'] || env['TEMP'] || '/tmp').replace(/(.)\/$/, '$1');
}

module.exports = {
  ...lacking(
    'os',
    'availableParallelism cpus freemem getPriority loadavg networkInterfaces setPriority totalmem uptime userInfo',
  ),
  ...Object.fromEntries(UNAME.map((name, index) => [name, () => uname()[index]])),
  EOL: '\n',
  devNull: '/dev/null',
  constants: withLazy({}, lacking('os.constants', 'dlopen errno priority signals')),
  arch: () => machine.arch,
  endianness: () => 'LE',
  homedir: () => machine.env['HOME'] ?? needsNode('os.homedir() without HOME'),
  platform: () => machine.platform,
  tmpdir,
};
