import { label } from '@/label';
import { log } from 'log';

test('setup files run in order', () => {
  expect(log).toEqual(['config', 'before', 'after env']);
});

test('an alias covers the paths below it', () => {
  expect(label(1)).toBe('1 item');
});

test('env arrives as written', () => {
  expect(process.env.GREETING).toBe("it's $HOME");
});

test('a release ships the app, and not the test', () => {
  const expected = process.env.BUILD === 'release' ? 'production' : 'test';
  expect([require('./mode').mode, process.env.NODE_ENV]).toEqual([expected, 'test']);
});
