// Makes the VM answer as the app's engine does on a device.

import type { VmInfo } from '../program';

declare const require: (specifier: string) => unknown;

export function installEngine(vm: VmInfo): void {
  if (vm.engine === 'legacy') (require('./stand-in') as typeof import('./stand-in')).standIn(vm);
}
