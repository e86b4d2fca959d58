import { withTax } from '../tax/tax';

test('passes', () => {
  expect(withTax(0)).toBe(0);
});

test('FAILS inside a library', () => {
  expect(withTax(-1)).toBe(0);
});
