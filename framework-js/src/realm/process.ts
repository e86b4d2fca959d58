// `globalThis.process` is the device's, and tooling gets Node's in its own scope. They share `env`.
// What a test puts on Node's reaches the app too, as any global that it assigns does. But a spy or a
// fake timer only stands in for a member, and so gives the app none that it lacks.

import type { Settings } from '../wire';
import { createNodeProcess } from './node-process';

type Members = Record<PropertyKey, unknown>;

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, set } = Reflect;
const realm = globalThis as { process?: unknown };

/** What the app sees. Define here each member that its start-up installs. */
export const deviceProcess: Members = {};
export let nodeProcess: Members;

/** Node's members, before any test has changed them. */
let originals: Members;
/** What the device had, by the name of each member that a test has changed. */
const covered = new Map<PropertyKey, PropertyDescriptor | undefined>();
/** By each object that the app has had as its `process`, the one that tooling has with it. */
const counterparts = new WeakMap<object, unknown>();
let isFakingTimers = false;

const isNodes = (key: PropertyKey, value: unknown): boolean => value !== undefined && originals[key] === value;
const isMock = (value: unknown): boolean => typeof value === 'function' && '_isMockFunction' in value;

function uncover(key: PropertyKey): void {
  if (!covered.has(key)) return;
  const before = covered.get(key);
  covered.delete(key);
  if (before === undefined) deleteProperty(deviceProcess, key);
  else defineProperty(deviceProcess, key, before);
}

function share(key: PropertyKey, member: PropertyDescriptor | undefined): void {
  if (key === 'env') return;
  if (member === undefined || isNodes(key, member.value)) return uncover(key);
  if ((isFakingTimers || isMock(member.value)) && !(key in deviceProcess)) return;
  if (!covered.has(key)) covered.set(key, getOwnPropertyDescriptor(deviceProcess, key));
  defineProperty(deviceProcess, key, { ...member, configurable: true });
}

function pair(forApp: object, forTooling: Members): void {
  const env = { get: () => forTooling['env'], set: (value: unknown) => (forTooling['env'] = value) };
  defineProperty(forApp, 'env', { ...env, enumerable: true, configurable: true });
  counterparts.set(forApp, forTooling);
  realm.process = forApp;
}

export function installProcess(settings: Settings): void {
  const members = createNodeProcess(settings);
  originals = { ...members };
  function afterChange(key: PropertyKey, isDone: boolean): boolean {
    if (isDone) share(key, getOwnPropertyDescriptor(members, key));
    return isDone;
  }
  // Hermes 0.12 tells a trap that each flag which was left out is false. That would lock the member.
  const asWritten = (key: PropertyKey, member: PropertyDescriptor): PropertyDescriptor =>
    key in originals
      ? Object.fromEntries(Object.entries(member).filter(([flag, it]) => flag === 'value' || it))
      : member;
  // A test sees what the app adds to its own.
  nodeProcess = new Proxy(Object.setPrototypeOf(members, deviceProcess) as Members, {
    set: (_, key, value) => afterChange(key, set(members, key, value)),
    defineProperty: (_, key, member) => afterChange(key, defineProperty(members, key, asWritten(key, member))),
    deleteProperty: (_, key) => afterChange(key, deleteProperty(members, key)),
  });
  pair(deviceProcess, nodeProcess);
}

/** What `process` and `global.process` mean to tooling. */
export function toolingProcess(): unknown {
  return counterparts.get(realm.process as object) ?? realm.process;
}

/** For `global.process = value` in tooling. A copy of Node's gives the app only what differs from that. */
export function replaceProcess(value: unknown): void {
  if (value === nodeProcess) realm.process = deviceProcess;
  else if (typeof value !== 'object' || value === null) realm.process = value;
  else {
    const given = Object.entries(value).filter(([key, member]) => !isNodes(key, member));
    pair(Object.setPrototypeOf(Object.fromEntries(given), deviceProcess) as object, value as Members);
  }
}

/** Calls `install`, which replaces `nextTick` and `hrtime` for those who have them. */
export function fakingTimers<T>(install: () => T): T {
  isFakingTimers = true;
  try {
    return install();
  } finally {
    isFakingTimers = false;
  }
}
