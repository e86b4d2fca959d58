test.each([1, 2, 3, 4, 5])('case %i', (number: number) => {
  expect(number).toBeLessThan(6);
});
