test('a package that two others link to is one module', () => {
  expect(require('left').answer).toBe(42);
  expect(require('left')).toBe(require('right'));
});

test('a transitive dependency is not importable', () => {
  expect(() => require('shared')).toThrow('shared');
});

test('a workspace is one module, by its name and by its path', () => {
  expect(require('ui')).toBe(require('./ui'));
});
