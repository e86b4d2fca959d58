// React Native's Jest preset replaces `performance` with an object that has only `now`.

import { defineMethod, type Methods } from '../define';

const ARITIES: Readonly<Record<string, number>> = {
  mark: 1,
  measure: 1,
  clearMarks: 0,
  clearMeasures: 0,
  getEntries: 0,
  getEntriesByName: 1,
  getEntriesByType: 1,
};

const load = (): Methods => (require('./user-timing') as typeof import('./user-timing')).methods;

/** Adds the methods that a device has, where `performance` lacks them. */
export function addUserTiming(performance: object): void {
  for (const name in ARITIES) {
    if (!(name in performance)) defineMethod(performance, name, ARITIES[name]!, load);
  }
}
