test('exhausts the heap', () => {
  const hoard: string[] = [];
  for (;;) {
    hoard.push(String(hoard.length).repeat(4_000_000));
  }
});
