import { Buffer, toBuffer } from '../internal/buffer';
import type * as Blobs from '../internal/web/blob';

/** A computed specifier keeps a module out of the program until a test asks for it. */
const requireOnDemand = (name: string): unknown => require(name);

type Source = AsyncIterable<unknown>;

async function buffer(source: Source): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of source) chunks.push(toBuffer(chunk));
  return Buffer.concat(chunks);
}

async function blob(source: Source): Promise<Blobs.Blob> {
  const { Blob } = requireOnDemand('../internal/web/blob') as typeof Blobs;
  return new Blob([await buffer(source)]);
}

const arrayBuffer = async (source: Source): Promise<ArrayBufferLike> => new Uint8Array(await buffer(source)).buffer;
const text = async (source: Source): Promise<string> => (await buffer(source)).toString();
const json = async (source: Source): Promise<unknown> => JSON.parse(await text(source));

module.exports = { arrayBuffer, blob, buffer, json, text };
