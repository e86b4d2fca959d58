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
