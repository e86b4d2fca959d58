// A locale has over 2,000 date patterns, each under a skeleton such as `yMMMd` that lists its
// fields. FormatJS parses them all before it picks one, so it is shown only those that can win.

type Options = Intl.DateTimeFormatOptions;
type Patterns = Readonly<Record<string, string>>;

const LETTERS = {
  era: 'G',
  year: 'yYuUr',
  month: 'ML',
  day: 'd',
  weekday: 'Eec',
  dayPeriod: 'B',
  hour: 'hHkK',
  minute: 'm',
  second: 's',
  fractionalSecondDigits: 'S',
  timeZoneName: 'zZOvVxX',
} as const;

type Field = keyof typeof LETTERS;

const FIELDS = Object.keys(LETTERS) as Field[];

export function fieldsOf(options: Options): Field[] {
  if (options.timeStyle !== undefined) return ['hour', 'minute', 'second', 'timeZoneName'];
  const named = FIELDS.filter((field) => options[field] !== undefined);
  const hasDefaults = named.every((field) => field === 'era' || field === 'timeZoneName');
  return hasDefaults ? [...named, 'year', 'month', 'day'] : named;
}

function withoutLiterals(skeleton: string): string {
  return skeleton.includes("'") ? skeleton.replace(/'[^']*'/g, '') : skeleton;
}

/** The patterns with no field beyond `fields`, if one has them all. Otherwise every pattern. */
export function candidates(patterns: Patterns, fields: readonly Field[]): Patterns {
  const others = FIELDS.filter((field) => !fields.includes(field));
  const hasOtherField = new RegExp(`[${others.map((field) => LETTERS[field]).join('')}]`);
  const hasAllFields = new RegExp('^' + fields.map((field) => `(?=.*[${LETTERS[field]}])`).join(''));
  const kept = Object.keys(patterns).filter((skeleton) => !hasOtherField.test(withoutLiterals(skeleton)));
  if (!kept.some((skeleton) => hasAllFields.test(withoutLiterals(skeleton)))) return patterns;
  return Object.fromEntries(kept.map((skeleton) => [skeleton, patterns[skeleton]!]));
}
