// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = {
  ...lacking('dns', 'Resolver getServers lookup lookupService resolve resolve4 resolve6 reverse setDefaultResultOrder'),
  promises: require('./dns/promises'),
};
