// Takes the place of a test file in the VM that runs the app's start-up. Each crash becomes a failed
// test, and so gets its source frames and its hint as any failure does.

import { ask } from '../channel/ask';
import { runningRegistry } from '../modules/index';
import { testApi } from '../runner/api';
import { runStartUp } from '../start-up/run';
import type { StartUpPlan } from '../wire';

const { stringify } = JSON;
const startUp = runStartUp(ask('startUp', 'plan', '') as StartUpPlan, runningRegistry());

for (const [, error] of startUp.crashes) {
  testApi.test('a crash', () => {
    throw error;
  });
}
testApi.test('a rejection', () => startUp.throwRejection());
testApi.test('the record', () => void ask('startUp', 'record', stringify(startUp.record())));
