// `argus doctor` runs this in place of a test file, to see what the setup files and their hooks do.

import { testApi } from '../runner/api';

testApi.test('an empty test', () => {});
