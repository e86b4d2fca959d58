import { total } from './total';

test('adds tax to the sum', () => {
  expect(total([100, 400])).toBe(600);
});

test('an empty cart is free', () => {
  expect(total([])).toBe(0);
});
