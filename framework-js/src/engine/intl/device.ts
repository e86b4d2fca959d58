// What a device's `Intl` does with a request. Hermes hands the work to iOS or Android, and each
// does less than FormatJS. With no platform, nothing is held back.

import { ask } from '../../channel/ask';
import { currentLoading } from '../start-up/setup-files';
import type { Device } from '../../wire';

export type Service = 'DateTimeFormat' | 'NumberFormat';
type Platform = 'android' | 'ios';
type Options = Readonly<Record<string, unknown>>;

/** Hermes reads these options of a number format, and no later ones such as `roundingMode`. */
const NUMBER_OPTIONS = [
  'compactDisplay',
  'currency',
  'currencyDisplay',
  'currencySign',
  'maximumFractionDigits',
  'maximumSignificantDigits',
  'minimumFractionDigits',
  'minimumIntegerDigits',
  'minimumSignificantDigits',
  'notation',
  'numberingSystem',
  'signDisplay',
  'style',
  'unit',
  'unitDisplay',
];

const DATE_OPTIONS = [
  'calendar',
  'dateStyle',
  'day',
  'dayPeriod',
  'era',
  'formatMatcher',
  'fractionalSecondDigits',
  'hour',
  'hour12',
  'hourCycle',
  'minute',
  'month',
  'numberingSystem',
  'second',
  'timeStyle',
  'timeZone',
  'timeZoneName',
  'weekday',
  'year',
];

const IGNORED_DATE_OPTIONS: Readonly<Record<Platform, readonly string[]>> = {
  android: ['dayPeriod', 'formatMatcher', 'fractionalSecondDigits'],
  ios: ['dayPeriod', 'formatMatcher', 'numberingSystem'],
};

/** The platform whose limits apply. None does where the app brings its own polyfill. */
export function limitingPlatform(service: Service): Platform | undefined {
  const { platform } = currentLoading().program.settings.config;
  if ((ask('device', '', '') as Device).installs.some(({ path }) => path === `Intl.${service}`)) return undefined;
  return platform === 'android' || platform === 'ios' ? platform : undefined;
}

function pick(options: Options, names: readonly string[]): Record<string, unknown> {
  const given = names.filter((name) => options[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, options[name]]));
}

/** The options that Hermes reads, checks and reports in `resolvedOptions`. */
export function acceptedNumberOptions(options: Options = {}): Options {
  const accepted = pick(options, NUMBER_OPTIONS);
  if (options['useGrouping'] !== undefined) accepted['useGrouping'] = Boolean(options['useGrouping']);
  return accepted;
}

/** The accepted options that have an effect on iOS, which formats with `NSNumberFormatter`. */
export function effectiveOnIos(accepted: Options): Options {
  const { notation, signDisplay, ...effective } = accepted as Record<string, unknown>;
  const isDecimal = (effective['style'] ?? 'decimal') === 'decimal';
  if (notation === 'scientific' && isDecimal) effective['notation'] = notation;
  if (signDisplay === 'never') delete effective['currencySign'];
  if (effective['currencyDisplay'] === 'narrowSymbol') delete effective['currencyDisplay'];
  return effective;
}

/** The zone that the VM's `Date` is in. A rule such as `UTC+3` has no name, and gives its offset. */
function defaultTimeZone(): string {
  const zone = currentLoading().program.settings.env['TZ']?.replace(/^:/, '') || 'UTC';
  if (!/^[^/]*\d/.test(zone)) return zone;
  const minutes = -new Date().getTimezoneOffset();
  const twoDigits = (value: number): string => String(Math.trunc(Math.abs(value))).padStart(2, '0');
  return `${minutes < 0 ? '-' : '+'}${twoDigits(minutes / 60)}:${twoDigits(minutes % 60)}`;
}

export function effectiveDateOptions(options: Options = {}): Intl.DateTimeFormatOptions {
  const platform = limitingPlatform('DateTimeFormat');
  const ignored = platform === undefined ? [] : IGNORED_DATE_OPTIONS[platform];
  const effective = pick(
    options,
    DATE_OPTIONS.filter((name) => !ignored.includes(name)),
  );
  return { timeZone: defaultTimeZone(), ...effective };
}
