// There is no server here. Interceptors use this class to turn a mocked response into bytes.

import { functionClass, inherit } from '../function-class';
import { NodeOutgoingMessage, OutgoingMessage, type HeaderValue } from './outgoing';
import type { Socket } from './socket';

type HeaderList = Record<string, HeaderValue> | [string, HeaderValue][];

export const STATUS_CODES = require('builtin-status-codes/browser') as Record<number, string | undefined>;

class ServerResponse extends OutgoingMessage {
  declare statusCode: number;
  declare statusMessage: string | undefined;

  assignSocket(socket: Socket): void {
    this.attach(socket);
  }

  writeHead(statusCode: number, reason?: string | HeaderList, headers?: HeaderList): this {
    this.statusCode = statusCode;
    if (typeof reason === 'string') this.statusMessage = reason;
    const list = (typeof reason === 'object' ? reason : headers) ?? {};
    const entries = Array.isArray(list) ? list : Object.entries(list);
    for (const [name] of entries) this.removeHeader(name);
    for (const [name, value] of entries) this.appendHeader(name, value);
    return this;
  }

  protected override startLine(): string {
    return `HTTP/1.1 ${this.statusCode} ${this.statusMessage ?? STATUS_CODES[this.statusCode] ?? 'unknown'}`;
  }

  protected override needsFraming(): boolean {
    return this.statusCode >= 200 && this.statusCode !== 204 && this.statusCode !== 304;
  }
}

export const NodeServerResponse = functionClass(ServerResponse, (response, request?: unknown) => {
  inherit(response, NodeOutgoingMessage);
  Object.assign(response, { req: request, statusCode: 200 });
});
