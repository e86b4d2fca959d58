import isOdd from 'is-odd';

test('would pass if the import were declared', () => {
  expect(isOdd(1)).toBe(true);
});
