import { withTax } from '../tax/tax';

export function total(prices: number[]): number {
  return withTax(prices.reduce((sum, price) => sum + price, 0));
}
