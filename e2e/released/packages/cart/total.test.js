test('t', () => expect(LIMIT).toBe(1));
