import { DOMException } from './dom-exception';

const { serialize, deserialize } = require('@ungap/structured-clone') as {
  serialize(value: unknown): unknown;
  deserialize(serialized: unknown): unknown;
};

export function structuredClone(value: unknown): unknown {
  try {
    return deserialize(serialize(value));
  } catch (error) {
    throw new DOMException(`The value could not be cloned: ${(error as Error).message}`, 'DataCloneError');
  }
}
