// It can be imported and mocked. To call it takes Node.

import { lacking } from './internal/lacking';

module.exports = { ...lacking('domain', 'Domain create createDomain'), active: null };
