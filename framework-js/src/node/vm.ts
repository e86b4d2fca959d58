// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = lacking(
  'vm',
  `Script compileFunction createContext createScript isContext measureMemory runInContext runInNewContext
  runInThisContext`,
);
