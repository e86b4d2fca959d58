// What `jest-each` uses of `jest-regex-util`, the rest of which needs Node's `path`.

export function escapeStrForRegex(text: string): string {
  return text.replace(/[^\w\s]/g, '\\$&');
}
