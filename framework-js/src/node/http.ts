// The client's classes, for interceptors to build on. To connect or to listen takes Node.

import { HttpAgent, httpAgent } from './internal/http/agent';
import { NodeClientRequest } from './internal/http/client-request';
import { NodeIncomingMessage } from './internal/http/incoming';
import { NodeOutgoingMessage, validateHeaderName, validateHeaderValue } from './internal/http/outgoing';
import { HTTPParser } from './internal/http/parser';
import { NodeServerResponse, STATUS_CODES } from './internal/http/server-response';
import { lacking } from './internal/lacking';

const METHODS = [...HTTPParser.methods];
METHODS.sort();

module.exports = {
  ...lacking('http', 'Server createServer setMaxIdleHTTPParsers'),
  Agent: HttpAgent,
  ClientRequest: NodeClientRequest,
  IncomingMessage: NodeIncomingMessage,
  METHODS,
  OutgoingMessage: NodeOutgoingMessage,
  STATUS_CODES,
  ServerResponse: NodeServerResponse,
  get: (...args: unknown[]) => new NodeClientRequest(...args).end(),
  globalAgent: httpAgent,
  maxHeaderSize: 16384,
  request: (...args: unknown[]) => new NodeClientRequest(...args),
  validateHeaderName,
  validateHeaderValue,
};
