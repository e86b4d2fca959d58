import { existsSync, readFileSync } from 'node:fs';

test('fs sees the data and nothing beside it', () => {
  expect(readFileSync(`${__dirname}/fixtures/declared.txt`, 'utf8')).toBe('declared\n');
  expect(existsSync(`${__dirname}/fixtures/undeclared.txt`)).toBe(false);
});
