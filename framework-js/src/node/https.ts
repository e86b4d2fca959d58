// `http` with another protocol and port. Nothing is encrypted, because nothing is sent.

import { functionClass, inherit } from './internal/function-class';
import { Agent as PlainAgent, HttpAgent } from './internal/http/agent';
import { NodeClientRequest, requestArguments } from './internal/http/client-request';
import type { OutgoingMessage } from './internal/http/outgoing';
import { lacking } from './internal/lacking';

class Agent extends PlainAgent {}

const HttpsAgent = functionClass(Agent, (agent, options?: object) => {
  inherit(agent, HttpAgent, options);
  Object.assign(agent, { protocol: 'https:', defaultPort: 443 });
});
const globalAgent = new HttpsAgent({ keepAlive: true });

function request(...args: unknown[]): OutgoingMessage {
  const [options, callback] = requestArguments(args);
  return new NodeClientRequest({ ...options, _defaultAgent: globalAgent }, callback);
}

module.exports = {
  ...lacking('https', 'Server createServer'),
  Agent: HttpsAgent,
  get: (...args: unknown[]) => request(...args).end(),
  globalAgent,
  request,
};
