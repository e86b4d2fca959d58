// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = lacking(
  'v8',
  'Deserializer Serializer deserialize getHeapSnapshot getHeapStatistics serialize setFlagsFromString writeHeapSnapshot',
);
