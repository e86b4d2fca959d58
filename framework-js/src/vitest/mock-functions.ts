// Vitest's mock functions are Jest's, except that a reset brings back their first implementation.

import type { Mock } from 'jest-mock';

import { mocker } from '../jest/mocker';
import { afterResetAllMocks } from '../jest/resets';

const known = new WeakSet<Mock>();

function keepImplementation(mock: Mock): Mock {
  const implementation = mock.getMockImplementation();
  if (known.has(mock)) return mock;
  known.add(mock);
  if (implementation === undefined) return mock;
  const reset = mock.mockReset.bind(mock);
  mock.mockReset = () => reset().mockImplementation(implementation);
  afterResetAllMocks.push(() => mock.mockImplementation(implementation));
  return mock;
}

export const mockFunctions = {
  fn: (implementation?: () => unknown): Mock => keepImplementation(mocker().fn(implementation)),
  spyOn: (object: never, key: never, accessType: never): Mock =>
    keepImplementation(mocker().spyOn(object, key, accessType) as Mock),
};
