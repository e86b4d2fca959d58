// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = {
  ...lacking('cluster', 'Worker disconnect fork setupPrimary'),
  isPrimary: true,
  isMaster: true,
  isWorker: false,
};
