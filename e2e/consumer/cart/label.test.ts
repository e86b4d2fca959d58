import { label } from './label';

test('counts items', () => {
  expect(label(3)).toMatchSnapshot();
  expect(label(2)).toMatchInlineSnapshot(`"2 items"`);
});
