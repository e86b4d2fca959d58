// What other parts of the framework add to the result frame.

import { define, dictionary, each, objectKeys, realm } from './primordials';
import { jsonBoolean, jsonCount, jsonDictionary, jsonList, jsonSequence, jsonString, type Written } from './serialize';
import type { FramedInlineWrite, FramedSnapshots } from '../wire';

export interface SnapshotFindings extends Written<Omit<FramedSnapshots, 'writes'>> {
  readonly writes: ArrayLike<{ readonly key: string; readonly value: string }>;
}

const Counters = Float64Array;
const coverage = dictionary<{ readonly counters: Float64Array; readonly length: number }>();
const envKeys = dictionary<true>();
let wholeEnv = false;
let seed = false;
let chance = false;
let root = false;
let day = 'null';
let snapshots = snapshotsJson({
  matched: 0,
  unmatched: 0,
  added: 0,
  updated: 0,
  obsolete: [],
  writes: [],
  inlineWrites: [],
  matchedKeys: [],
  matchedCalls: [],
});

export function noteEnvRead(key: string): void {
  envKeys[key] = true;
}

export function noteWholeEnvRead(): void {
  wholeEnv = true;
}

export function noteSeedRead(): void {
  seed = true;
}

export function noteChanceUsed(): void {
  chance = true;
}

export function noteRootRead(): void {
  root = true;
}

/** A pass that read the date holds from `start` until `end`, in milliseconds since the epoch. */
export function noteDayRead(start: number, end: number): void {
  day = '[' + jsonCount(start) + ',' + jsonCount(end) + ']';
}

export function reportSnapshots(findings: SnapshotFindings): void {
  snapshots = snapshotsJson(findings);
}

/** A module that is loaded again, as after `jest.resetModules()`, keeps counting where it was. */
export function installCoverage(): void {
  define(realm, '__argusCoverage', {
    value: (name: string, length: number): Float64Array =>
      (coverage[name] ??= { counters: new Counters(length), length }).counters,
  });
}

function snapshotsJson(findings: SnapshotFindings): string {
  const writes = dictionary<string>();
  each(findings.writes, (write) => {
    writes[write.key] = write.value;
  });
  const inlineWrite = (write: FramedInlineWrite): string =>
    '{"stack":' + jsonString(write.stack) + ',"value":' + jsonString(write.value) + '}';
  return (
    '{"matched":' +
    jsonCount(findings.matched) +
    (',"unmatched":' + jsonCount(findings.unmatched)) +
    (',"added":' + jsonCount(findings.added)) +
    (',"updated":' + jsonCount(findings.updated)) +
    (',"obsolete":' + jsonList(findings.obsolete, jsonString)) +
    (',"matchedKeys":' + jsonList(findings.matchedKeys, jsonString)) +
    (',"matchedCalls":' + jsonList(findings.matchedCalls, jsonString)) +
    (',"writes":' + jsonDictionary(writes, jsonString)) +
    (',"inlineWrites":' + jsonList(findings.inlineWrites, inlineWrite) + '}')
  );
}

/** The frame's last three members. */
export function findingsJson(): string {
  const counted = jsonDictionary(coverage, (module) =>
    jsonSequence(module.length, (index) => jsonCount(module.counters[index])),
  );
  return (
    '"snapshots":' +
    snapshots +
    ',"coverage":' +
    counted +
    (',"inputsRead":{"envKeys":' + jsonList(objectKeys(envKeys), jsonString)) +
    (',"wholeEnv":' + jsonBoolean(wholeEnv) + ',"seed":' + jsonBoolean(seed)) +
    (',"chance":' + jsonBoolean(chance) + ',"root":' + jsonBoolean(root) + ',"day":' + day + '}')
  );
}
