// The rules of the time zones, for FormatJS.

import { loadData } from './library';

export interface PackedZones {
  /** Each is a name, a bar, and the zone's history. */
  readonly zones: readonly string[];
}

const all = loadData<PackedZones>('DateTimeFormat', () => require('@formatjs/intl-datetimeformat/add-all-tz.js'));
const inUse = new Set<string>();

/**
 * Unpacking every zone is slow, so this gives those in use so far, or `undefined` when that is
 * nothing new. A name that is not among the zones may be an alias of any of them.
 */
export function zonesWith(name: string): PackedZones | undefined {
  const own = all.zones.filter((zone) => zone.startsWith(`${name}|`));
  const countBefore = inUse.size;
  for (const zone of own.length > 0 ? own : all.zones) inUse.add(zone);
  return inUse.size > countBefore ? { ...all, zones: [...inUse] } : undefined;
}
