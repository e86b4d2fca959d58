import { realTimers } from '../../../loop/loop';
import { Buffer } from '../buffer';
import { Readable, Writable } from '../streams';
import * as files from './files';

interface Options {
  encoding?: string;
  flags?: string;
  start?: number;
  /** The last byte to read. */
  end?: number;
  highWaterMark?: number;
}

const CHUNK_SIZE = 64 * 1024;

function optionsOf(options: string | Options = {}): Options {
  return typeof options === 'string' ? { encoding: options } : options;
}

/** As in Node, the file is opened in a later turn, so a failure arrives as an event. */
function openLater(stream: Readable | Writable, open: () => number, done: (error?: unknown) => void): void {
  realTimers.setImmediate(() => {
    let descriptor: number;
    try {
      descriptor = open();
    } catch (error) {
      return done(error);
    }
    done();
    stream.emit('open', descriptor);
    stream.emit('ready');
  });
}

export function createReadStream(path: unknown, given?: string | Options): Readable {
  const { encoding, start = 0, end = Infinity, highWaterMark = CHUNK_SIZE } = optionsOf(given);
  let descriptor: number;
  let position = start;
  const stream = new Readable({
    encoding,
    construct(done) {
      openLater(this, () => (descriptor = files.open(path)), done);
    },
    read() {
      const chunk = Buffer.alloc(Math.min(highWaterMark, end + 1 - position));
      const count = files.read(descriptor, chunk, { position });
      position += count;
      this.push(count === 0 ? null : chunk.subarray(0, count));
    },
  });
  return Object.assign(stream, { path, close: () => stream.destroy() });
}

export function createWriteStream(path: unknown, given?: string | Options): Writable {
  const { flags = 'w' } = optionsOf(given);
  let descriptor: number;
  const stream = new Writable({
    construct(done) {
      openLater(this, () => (descriptor = files.open(path, flags)), done);
    },
    write(chunk, _, done) {
      files.write(descriptor, chunk);
      done();
    },
  });
  return Object.assign(stream, { path, close: (done?: () => void) => stream.end(done) });
}
