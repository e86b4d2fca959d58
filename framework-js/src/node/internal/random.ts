// These values follow from the run's seed, so they are fit for tests and for nothing secret.

import { ownRandom } from '../../realm/random';

export function fillRandomly<T extends ArrayBufferView>(view: T): T {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  for (let i = 0; i < bytes.length; i++) bytes[i] = ownRandom() * 256;
  return view;
}

/** From `min` up to, and without, `max`. */
export function randomBetween(min: number, max: number): number {
  return min + Math.floor(ownRandom() * (max - min));
}

export function randomUUID(): string {
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (digit) =>
    (digit === 'x' ? randomBetween(0, 16) : randomBetween(8, 12)).toString(16),
  );
}
