test('exhausts the heap', () => {
  const hoard: number[][] = [];
  for (;;) {
    hoard.push(Array<number>(100_000).fill(hoard.length));
  }
});
