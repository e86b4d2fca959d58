// It can be imported and mocked. To call it takes Node.

import { lacking } from '../internal/lacking';

module.exports = lacking(
  'dns/promises',
  `Resolver getDefaultResultOrder getServers lookup lookupService resolve resolve4 resolve6 resolveAny resolveCaa
  resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTxt reverse
  setDefaultResultOrder setServers`,
);
