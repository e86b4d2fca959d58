// Argus's snapshot matchers, as methods of Chai's assertions.

import { matcherState } from '../expect/state';
import { MATCHERS, snapshotPackage } from '../snapshots/index';
import { chai, vitestExpect } from './packages';

type Matcher = (this: object, ...args: unknown[]) => { pass: boolean; message(): string };

function assertSnapshot(assertion: object, name: string, args: unknown[]): void {
  const flag = (key: string): unknown => chai.util.flag(assertion, key);
  const context = {
    ...matcherState,
    isNot: flag('negate') === true,
    promise: flag('promise') ?? '',
    error: flag('error'),
    equals: vitestExpect.equals,
    dontThrow(): void {},
  };
  const result = (snapshotPackage[name] as Matcher).call(context, flag('object'), ...args);
  if (result.pass) return;
  const label = flag('message') as string | undefined;
  throw new Error(label ? `${label}: ${result.message()}` : result.message());
}

export function addSnapshotMatchers(): void {
  for (const name of MATCHERS) {
    chai.Assertion.addMethod(name, function (this: object, ...args: unknown[]) {
      assertSnapshot(this, name, args);
    });
  }
  chai.Assertion.addMethod('toMatchFileSnapshot', () => {
    throw new Error('toMatchFileSnapshot needs a file system that tests can write to. Use toMatchSnapshot.');
  });
}

export function addSnapshotSerializer(serializer: unknown): void {
  (snapshotPackage['addSerializer'] as (serializer: unknown) => void)(serializer);
}
