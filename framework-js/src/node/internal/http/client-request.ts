// Writes a request to the socket that its agent supplies, and reads the response from it.

import { nextTick } from '../../../loop/loop';
import { Buffer } from '../buffer';
import { abortError, codedError } from '../errors';
import { functionClass, inherit } from '../function-class';
import { isUrl, urlToHttpOptions } from '../urls';
import type { Signal } from '../web/abort';
import { httpAgent, type Agent } from './agent';
import { NodeIncomingMessage, type IncomingMessage } from './incoming';
import { NodeOutgoingMessage, OutgoingMessage, type HeaderValue } from './outgoing';
import { HTTPParser } from './parser';
import type { Socket } from './socket';

export interface RequestOptions {
  agent?: Agent | false;
  _defaultAgent?: Agent;
  auth?: string;
  headers?: Record<string, HeaderValue>;
  host?: string;
  hostname?: string;
  method?: string;
  path?: string;
  port?: number | string;
  protocol?: string;
  signal?: Signal;
  timeout?: number;
}

type Listener = (...args: never[]) => void;

/** What the parser's callback returns for a response that has no body. */
const SKIP_BODY = 1;

/** A request is made of an address, options and a callback, each of which is optional. */
export function requestArguments(args: unknown[]): [RequestOptions, Listener | undefined] {
  const parts = args.map((it) => (typeof it === 'string' || isUrl(it) ? urlToHttpOptions(it) : it));
  const options = Object.assign({}, ...parts.filter((it) => typeof it === 'object')) as RequestOptions;
  return [options, args.find((it) => typeof it === 'function') as Listener | undefined];
}

class ClientRequest extends OutgoingMessage {
  declare method: string;
  declare path: string;
  declare aborted: boolean;
  declare res: IncomingMessage | undefined;
  declare hasClosed: boolean;

  onSocket(socket: Socket): void {
    nextTick(() => {
      if (this.destroyed) return void socket.destroy();
      socket.on('error', (error: unknown) => this.close(error));
      socket.on('close', () => this.close(undefined));
      socket.on('timeout', () => this.emit('timeout'));
      this.readResponse(socket);
      this.attach(socket);
    });
  }

  setTimeout(timeout: number, listener?: Listener): this {
    if (listener !== undefined) this.once('timeout', listener);
    if (this.socket) this.socket.setTimeout(timeout);
    else this.once('socket', (socket: Socket) => socket.setTimeout(timeout));
    return this;
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: unknown): this {
    if (this.destroyed) return this;
    if (!this.socket) nextTick(() => this.close(error));
    return super.destroy(error);
  }

  // These tune a connection, and there is none.
  setNoDelay(): void {}

  setSocketKeepAlive(): void {}

  protected override startLine(): string {
    return `${this.method} ${this.path} HTTP/1.1`;
  }

  protected override needsFraming(length: number | undefined): boolean {
    return ['PATCH', 'POST', 'PUT'].includes(this.method) || (length ?? 0) > 0;
  }

  private readResponse(socket: Socket): void {
    const parser = new HTTPParser(HTTPParser.RESPONSE);
    parser[HTTPParser.kOnHeadersComplete] = (major: number, minor: number, headers: string[], ...line: unknown[]) => {
      const [, , statusCode, statusMessage] = line;
      const response = (this.res = new NodeIncomingMessage(socket));
      Object.assign(response, { req: this, statusCode, statusMessage, httpVersion: `${major}.${minor}` });
      response.takeHeaders(headers);
      response.once('end', () => socket.destroy());
      if (!this.emit('response', response)) response.resume();
      return this.method === 'HEAD' || statusCode === 204 || statusCode === 304 ? SKIP_BODY : 0;
    };
    parser[HTTPParser.kOnBody] = (chunk: Buffer) => this.res!.push(chunk);
    parser[HTTPParser.kOnMessageComplete] = () => {
      this.res!.complete = true;
      this.res!.push(null);
    };
    socket.on('data', (chunk: Buffer) => {
      const outcome = parser.execute(chunk);
      if (outcome instanceof Error) this.destroy(outcome);
    });
    socket.on('end', () => {
      parser.finish();
      socket.destroy();
    });
  }

  private close(error: unknown): void {
    if (this.hasClosed) return;
    this.hasClosed = this.destroyed = true;
    if (error) this.emit('error', error);
    else if (this.res === undefined) this.emit('error', codedError('ECONNRESET', 'socket hang up'));
    if (this.res?.complete === false) this.res.destroy(codedError('ECONNRESET', 'aborted'));
    this.emit('close');
  }
}

function initialize(request: ClientRequest, ...args: unknown[]): void {
  inherit(request, NodeOutgoingMessage);
  const [options, callback] = requestArguments(args);
  const defaultAgent = options._defaultAgent ?? httpAgent;
  const agent = options.agent || defaultAgent;
  const protocol = options.protocol ?? defaultAgent.protocol;
  if (protocol !== agent.protocol) {
    throw codedError(
      'ERR_INVALID_PROTOCOL',
      `Protocol "${protocol}" not supported. Expected "${agent.protocol}"`,
      TypeError,
    );
  }
  const host = options.hostname ?? options.host ?? 'localhost';
  const port = Number(options.port || agent.defaultPort);
  Object.assign(request, { agent, host, protocol, aborted: false, path: options.path || '/' });
  request.method = (options.method ?? 'GET').toUpperCase();

  for (const [name, value] of Object.entries(options.headers ?? {})) request.setHeader(name, value);
  const defaults = {
    Host: (host.includes(':') ? `[${host}]` : host) + (port === agent.defaultPort ? '' : `:${port}`),
    Authorization: options.auth && `Basic ${Buffer.from(options.auth).toString('base64')}`,
    Connection: agent.keepAlive ? 'keep-alive' : 'close',
  };
  for (const [name, value] of Object.entries(defaults)) {
    if (value && !request.hasHeader(name)) request.setHeader(name, value);
  }

  const { signal, timeout } = options;
  if (callback !== undefined) request.once('response', callback);
  if (timeout !== undefined) request.setTimeout(timeout);
  if (signal?.aborted) request.destroy(abortError(signal.reason));
  signal?.addEventListener('abort', () => request.destroy(abortError(signal.reason)));
  agent.addRequest(request, { ...options, host, port });
}

export const NodeClientRequest = functionClass(ClientRequest, initialize);
