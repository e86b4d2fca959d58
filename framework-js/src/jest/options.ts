// The config options that act on mocks and timers.

import type { Registry } from '../modules/registry';
import type { RuntimeConfig } from '../wire';
import { hasEachHooks } from '../runner/attempt';
import { onTestStart } from '../runner/state';
import { fakeTimers } from '../timers/index';
import { clearAllMocks, resetAllMocks, resetModules, restoreAllMocks } from './resets';

/** As in Jest, this comes after `setupFiles` and before `setupFilesAfterEnv`. */
export function applyMockOptions(config: RuntimeConfig, registry: Registry): void {
  const { enableGlobally, legacyFakeTimers } = config.fakeTimers;
  if (enableGlobally === true) fakeTimers(config).useFakeTimers();
  onTestStart((test) => {
    if (!hasEachHooks(test)) return;
    if (config.resetModules) resetModules(registry);
    if (config.clearMocks) clearAllMocks();
    if (config.resetMocks) {
      resetAllMocks();
      // Legacy timers are mock functions, which have just lost their implementations.
      if (enableGlobally === true && legacyFakeTimers === true) fakeTimers(config).useFakeTimers();
    }
    if (config.restoreMocks) restoreAllMocks();
  });
}
