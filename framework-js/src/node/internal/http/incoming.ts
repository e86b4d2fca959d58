import { functionClass, inherit } from '../function-class';
import { Readable } from '../streams';
import type { Socket } from './socket';

export class IncomingMessage extends Readable {
  declare socket: Socket | undefined;
  declare complete: boolean;
  declare aborted: boolean;
  declare headers: Record<string, string | string[]>;
  declare rawHeaders: string[];

  /** The body arrives through `push`, unasked. */
  _read(): void {}

  _destroy(error: unknown, done: (error?: unknown) => void): void {
    if (!this.complete) {
      this.aborted = true;
      this.emit('aborted');
      this.socket?.destroy();
    }
    // As in Node, a response that nobody watches for errors ends quietly.
    done(this.listenerCount('error') > 0 ? error : undefined);
  }

  setTimeout(timeout: number, listener?: () => void): this {
    this.socket?.setTimeout(timeout, listener);
    return this;
  }

  /** `raw` holds names and values in turn. */
  takeHeaders(raw: string[]): void {
    this.rawHeaders = raw;
    for (let i = 0; i < raw.length; i += 2) {
      const [name, value] = [raw[i]!.toLowerCase(), raw[i + 1]!];
      const before = this.headers[name];
      if (name === 'set-cookie') this.headers[name] = [...(before ?? []), value];
      else this.headers[name] = before === undefined ? value : `${before as string}, ${value}`;
    }
  }
}

export const NodeIncomingMessage = functionClass(IncomingMessage, (message, socket?: Socket) => {
  inherit(message, Readable);
  Object.assign(message, { socket, connection: socket, complete: false, aborted: false });
  Object.assign(message, { headers: {}, rawHeaders: [], trailers: {}, rawTrailers: [] });
  Object.assign(message, { method: null, url: '', statusCode: null, statusMessage: null });
});
