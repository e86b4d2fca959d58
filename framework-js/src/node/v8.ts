// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = lacking(
  'v8',
  `DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer deserialize getHeapCodeStatistics
  getHeapSnapshot getHeapSpaceStatistics getHeapStatistics queryObjects serialize setFlagsFromString
  stopCoverage takeCoverage writeHeapSnapshot`,
);
