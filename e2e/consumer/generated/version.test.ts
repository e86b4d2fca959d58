import { greet } from '@acme/greeting';
import { version } from './version';

test('imports a generated file and another repository', () => {
  expect(greet(`v${version}`)).toBe('Hello, v7');
});
