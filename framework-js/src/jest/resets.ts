// Undoes mocks and modules, on request or before each test.

import type { Registry } from '../modules/registry';
import { clearLegacyTimers } from '../timers/index';
import { loadedMocker } from './mocker';

export function clearAllMocks(): void {
  loadedMocker()?.clearAllMocks();
}

export const afterResetAllMocks: (() => void)[] = [];

export function resetAllMocks(): void {
  loadedMocker()?.resetAllMocks();
  for (const listener of afterResetAllMocks) listener();
}

export function restoreAllMocks(): void {
  loadedMocker()?.restoreAllMocks();
}

export function resetModules(registry: Registry): void {
  registry.reset();
  clearLegacyTimers();
  const mocker = loadedMocker();
  if (mocker === undefined) return;
  for (const key of Object.keys(globalThis)) {
    // Through the descriptor, so that lazy globals stay unloaded.
    const value: unknown = Object.getOwnPropertyDescriptor(globalThis, key)?.value;
    if (typeof value === 'function' && mocker.isMockFunction(value)) value.mockClear();
  }
}
