const load = (name: string) => require(name);

test('a computed name finds a declared source', () => {
  expect(load('./locales/de').hello).toBe('Hallo');
});

test('a computed name finds a declared package', () => {
  expect(load('is-number')(7)).toBe(true);
});

test('a computed name finds no undeclared package', () => {
  expect(() => load('is-odd')).toThrow('`@npm//:is-odd`');
});
