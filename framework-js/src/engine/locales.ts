// Devices format through the system's locale library. Desktop builds have a stub, or nothing.

import { defineLazyGlobal } from '../host/lazy-global';
import { defineMethod, type Methods } from './define';

type Api = typeof import('./intl/api');
type Casing = typeof import('./intl/casing');

/** What the VM itself has, before any of it is replaced. */
export const native = {
  Intl: (globalThis as { Intl?: typeof Intl }).Intl,
  localeCompare: String.prototype.localeCompare,
};

const api = (): Api => require('./intl/api') as Api;
const dateMethods = (): Methods => api().dateMethods;
const casing = (): Methods => (require('./intl/casing') as Casing).methods;

export function installLocales(): void {
  defineLazyGlobal('Intl', () => api().createIntl());
  defineMethod(Number.prototype, 'toLocaleString', 0, () => api().numberMethods);
  defineMethod(BigInt.prototype, 'toLocaleString', 0, () => api().numberMethods);
  defineMethod(String.prototype, 'toLocaleLowerCase', 0, casing);
  defineMethod(String.prototype, 'toLocaleUpperCase', 0, casing);
  defineMethod(Date.prototype, 'toLocaleString', 0, dateMethods);
  defineMethod(Date.prototype, 'toLocaleDateString', 0, dateMethods);
  defineMethod(Date.prototype, 'toLocaleTimeString', 0, dateMethods);
  if (native.Intl !== undefined) return;
  defineMethod(String.prototype, 'localeCompare', 1, () => api().stringMethods);
}
