// Makes the VM answer as the app's engine does on a device.

import type { VmInfo } from '../program';
import { matchBuiltIns } from './built-ins';
import { installLocales } from './locales';

export function installEngine(vm: VmInfo): void {
  matchBuiltIns(vm);
  installLocales();
}
