test('never ends', () => {
  for (;;) {
    Math.random();
  }
});
