// Takes the place of a package that is installed and not declared.
'use strict';

// Outside a test, Jest, Babel and their plugins try optional packages, and do without them.
const isOutsideTest = typeof module.load === 'function';
if (!(isOutsideTest && module.parent?.filename?.includes('/node_modules/'))) {
  // A test can catch the error and mock `fs`, and neither may hide this.
  const fs = process.getBuiltinModule?.('fs') ?? (typeof jest === 'object' ? jest.requireActual('fs') : require('fs'));
  fs.writeFileSync(`${__dirname}/loaded`, '');
}
throw Object.assign(new Error('MESSAGE'), { code: 'MODULE_NOT_FOUND' });
