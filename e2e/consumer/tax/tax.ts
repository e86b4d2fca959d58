import rates from './rates.json';

export function withTax(cents: number): number {
  if (cents < 0) {
    throw new RangeError('a price cannot be negative');
  }
  return cents + (cents * rates.standard) / 100;
}
