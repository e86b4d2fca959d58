// The objects that do the work of `Intl.NumberFormat` and `Intl.DateTimeFormat`.

import { intlNow } from './clock';
import { acceptedNumberOptions, effectiveDateOptions, effectiveOnIos, limitingPlatform } from './device';
import { getCanonicalLocales, type Locales } from './tags';

type Numbers = typeof import('./numbers');
type Dates = typeof import('./dates');
type IosParts = typeof import('./ios-parts');
type Options = Readonly<Record<string, unknown>>;

/** FormatJS is large, so it joins a test's program only when the test formats something. */
const requireOnDemand = (name: string): unknown => require(name);
const numbers = (): Numbers => requireOnDemand('./numbers') as Numbers;
const dates = (): Dates => requireOnDemand('./dates') as Dates;

export interface Formatter<Value> {
  format(value: Value): string;
  formatToParts(value: Value): unknown[];
  resolvedOptions(): object;
}

export function supportedLocalesOf(locales: Locales): string[] {
  return numbers().supportedLocalesOf(locales);
}

export function numberFormatter(locales: Locales, options?: object): Formatter<number | bigint> {
  const platform = limitingPlatform('NumberFormat');
  if (platform === undefined) return numbers().createNumberFormat(locales, options);
  const accepted = acceptedNumberOptions(options as Options | undefined);
  const asked = numbers().createNumberFormat(locales, accepted);
  const effective = platform === 'ios' ? numbers().createNumberFormat(locales, effectiveOnIos(accepted)) : asked;
  // Hermes converts the value to a number, which throws for a bigint.
  const toNumber = (value: unknown): number => +(value as number);
  return {
    format: (value) => effective.format(toNumber(value)),
    formatToParts: (value) => effective.formatToParts(toNumber(value)),
    resolvedOptions: () => asked.resolvedOptions(),
  };
}

/** Making a formatter is slow, and `toLocaleString` asks for one at each call. */
const dateFormats = new Map<string, Intl.DateTimeFormat>();

export function dateFormatter(locales: Locales, options?: object): Formatter<Date | number | undefined> {
  const effective = effectiveDateOptions(options as Options | undefined);
  const key = `${getCanonicalLocales(locales).join()} ${Object.entries(effective).join()}`;
  const formatter = dateFormats.get(key) ?? dates().createDateTimeFormat(locales, effective);
  dateFormats.set(key, formatter);
  return {
    // Devices differ on the space before AM. Node writes a plain one, and snapshots hold that.
    format: (date = intlNow()) => formatter.format(date).replace(/\u202f/g, ' '),
    formatToParts(date = intlNow()) {
      const parts = formatter.formatToParts(date);
      const isIos = limitingPlatform('DateTimeFormat') === 'ios';
      return isIos ? (requireOnDemand('./ios-parts') as IosParts).partsOnIos(parts) : parts;
    },
    resolvedOptions: () => formatter.resolvedOptions(),
  };
}
