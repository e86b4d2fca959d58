// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = lacking('child_process', 'ChildProcess exec execFile execFileSync execSync fork spawn spawnSync');
