// The clock of this module is never faked, and React Native's preset does not replace it.

import { now, performanceNow } from '../loop/clock';
import { lacking } from './internal/lacking';

interface Entry {
  readonly name: string;
  readonly entryType: string;
  readonly startTime: number;
  readonly duration: number;
}

type Point = string | number | undefined;

let entries: Entry[] = [];

function record(entry: Entry): Entry {
  entries.push(entry);
  return entry;
}

function timeOf(point: Point, fallback: number): number {
  if (typeof point !== 'string') return point ?? fallback;
  const mark = entries.findLast((entry) => entry.entryType === 'mark' && entry.name === point);
  if (mark === undefined) throw new SyntaxError(`The "${point}" performance mark has not been set`);
  return mark.startTime;
}

function measure(name: string, from?: Point | { start?: Point; end?: Point }, to?: Point): Entry {
  const { start, end } = typeof from === 'object' ? from : { start: from, end: to };
  const startTime = timeOf(start, 0);
  return record({ name, entryType: 'measure', startTime, duration: timeOf(end, performanceNow()) - startTime });
}

function clear(type: string, name: string | undefined): void {
  entries = entries.filter((entry) => entry.entryType !== type || entry.name !== (name ?? entry.name));
}

const performance = {
  ...lacking('performance', 'eventLoopUtilization timerify'),
  timeOrigin: now() - performanceNow(),
  now: performanceNow,
  mark: (name: string, options?: { startTime?: number }) =>
    record({ name, entryType: 'mark', startTime: options?.startTime ?? performanceNow(), duration: 0 }),
  measure,
  clearMarks: (name?: string) => clear('mark', name),
  clearMeasures: (name?: string) => clear('measure', name),
  getEntries: () => [...entries],
  getEntriesByType: (type: string) => entries.filter((entry) => entry.entryType === type),
  getEntriesByName: (name: string, type?: string) =>
    entries.filter((entry) => entry.name === name && entry.entryType === (type ?? entry.entryType)),
};

module.exports = {
  ...lacking(
    'perf_hooks',
    `Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
    PerformanceObserverEntryList PerformanceResourceTiming createHistogram monitorEventLoopDelay`,
  ),
  performance,
};
