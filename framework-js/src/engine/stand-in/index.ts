// Where the VM behaves otherwise than the pinned release, this supplies the pinned behaviour.

import type { VmInfo } from '../../program';
import { FIRST_V1, REACT_NATIVE_0_73, REACT_NATIVE_0_76, shipsAtLeast } from '../release';
import { allowDeepRecursion } from './arrays';
import { allowInheritedStacks } from './errors';
import { keepFreezingSound } from './freezing';
import { hideRestrictedProperties } from './functions';
import { allowModernPatterns } from './regexp';

const HERMES_0_12_BYTECODE = 89;

export function matchBehaviour(vm: VmInfo): void {
  if (vm.engine === 'legacy' && shipsAtLeast(vm, FIRST_V1)) hideRestrictedProperties();
  if (vm.bytecodeVersion > HERMES_0_12_BYTECODE) return;
  keepFreezingSound();
  allowModernPatterns(vm);
  if (shipsAtLeast(vm, REACT_NATIVE_0_73)) allowDeepRecursion();
  if (shipsAtLeast(vm, REACT_NATIVE_0_76)) allowInheritedStacks();
}
