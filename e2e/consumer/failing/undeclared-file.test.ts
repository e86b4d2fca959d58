import { label } from '../cart/label';

test('would pass if the import were declared', () => {
  expect(label(1)).toBe('1 item');
});
