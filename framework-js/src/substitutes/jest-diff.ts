// `jest-diff` for Jest's packages, which import it at once and need it only to word a failure.

import { loadJestDiff } from '../expect/formatters';

module.exports = new Proxy({}, { get: (_, name) => loadJestDiff()[name as never] });
