export function label(count: number): string {
  return count === 1 ? '1 item' : `${count} items`;
}
