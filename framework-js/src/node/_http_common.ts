// msw and nock read the requests that they intercept with this parser.

import { HTTPParser } from './internal/http/parser';

module.exports = { HTTPParser, methods: HTTPParser.methods };
