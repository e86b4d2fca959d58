// Which snapshots a file's tests asked for and how each fared. The host does the writing.

import { reportSnapshots } from '../channel/findings';
import type { InlineWrite } from '../channel/findings';
import { append, bare, dictionary, each, hasOwn, list, objectKeys } from '../channel/primordials';
import type { List } from '../channel/primordials';
import type { Settings } from '../program';
import type { TestInfo } from '../runner/state';
import { belongsTo, keyStem, testName } from './keys';

/** One call of a snapshot matcher. */
export interface Entry {
  readonly test: TestInfo | undefined;
  readonly key: string;
  readonly isInline: boolean;
  verdict: 'matched' | 'unmatched' | 'added' | 'updated' | undefined;
  /** What to store. The stack leads to an inline snapshot's place. */
  write: InlineWrite | undefined;
}

export interface Ledger {
  /** Takes the next key of `stem`. Inline snapshots take one too, as in Jest. */
  open(test: TestInfo | undefined, stem: string, isInline: boolean): Entry;
  stored(key: string): string | undefined;
  /** Undoes an attempt that will be repeated. */
  forget(test: TestInfo): void;
  close(unfinished: List<TestInfo>): void;
}

function obsoleteKeys(
  settings: Settings,
  entries: List<Entry>,
  unfinished: List<TestInfo>,
): List<string> {
  const obsolete = list<string>();
  // A run of some tests cannot tell what the others need.
  if (settings.options.testNamePattern !== null || settings.options.shard !== null) return obsolete;
  const asked = dictionary<true>();
  each(entries, (entry) => {
    if (!entry.isInline) asked[entry.key] = true;
  });
  const spared = list<string>();
  each(unfinished, (test) => append(spared, keyStem(testName(test))));
  // A `beforeAll` hook, which may not have run either, stores under no name.
  if (spared.length > 0) append(spared, '');
  each(objectKeys(settings.snapshots), (key) => {
    let isNeeded = asked[key] === true;
    for (let i = 0; i < spared.length && !isNeeded; i++)
      isNeeded = belongsTo(key, spared[i] as string);
    if (!isNeeded) append(obsolete, key);
  });
  return obsolete;
}

export function createLedger(settings: Settings): Ledger {
  const taken = dictionary<boolean>();
  let firstFree = dictionary<number>();
  let entries = list<Entry>();
  return {
    open(test, stem, isInline) {
      let number = firstFree[stem] ?? 1;
      while (taken[stem + ' ' + number] === true) number++;
      const key = stem + ' ' + number;
      taken[key] = true;
      firstFree[stem] = number + 1;
      const entry = bare<Entry>({ test, key, isInline, verdict: undefined, write: undefined });
      append(entries, entry);
      return entry;
    },
    stored: (key) => (hasOwn(settings.snapshots, key) ? settings.snapshots[key] : undefined),
    forget(test) {
      const kept = list<Entry>();
      each(entries, (entry) => {
        if (entry.test === test) taken[entry.key] = false;
        else append(kept, entry);
      });
      entries = kept;
      // Another test of the same name may hold later numbers, so the retry looks for the gaps.
      firstFree = dictionary();
    },
    close(unfinished) {
      const findings = bare({
        matched: 0,
        unmatched: 0,
        added: 0,
        updated: 0,
        obsolete: obsoleteKeys(settings, entries, unfinished),
        writes: list<{ key: string; value: string }>(),
        inlineWrites: list<InlineWrite>(),
      });
      each(entries, (entry) => {
        if (entry.verdict !== undefined) findings[entry.verdict]++;
        if (entry.write === undefined) return;
        if (entry.isInline) append(findings.inlineWrites, entry.write);
        else append(findings.writes, { key: entry.key, value: entry.write.value });
      });
      reportSnapshots(findings);
    },
  };
}
