// Loads FormatJS's formatters, and each locale's data when a test first asks for it.

import { withPristineBuiltins } from '../../channel/pristine';
import { define } from '../define';
import {
  firstLocale,
  getCanonicalLocales,
  homeRegion,
  languageOf,
  type Locales,
  withoutExtensions,
} from './tags';

export interface Files {
  readonly code: () => unknown;
  readonly timeZones?: () => unknown;
  readonly locales: Readonly<Record<string, (() => unknown) | undefined>>;
}

interface LocaleData {
  readonly locale: string;
}

interface Formatter {
  new (locale: string, options: object): object;
  __addLocaleData(data: LocaleData): void;
}

/** Enough of `Intl.Locale` for FormatJS to get from `en-GB` to the plural rules of `en`. */
class Locale {
  constructor(private readonly tag: string) {}

  maximize(): this {
    return this;
  }

  get language(): string {
    return languageOf(this.tag);
  }

  get script(): string {
    return 'Latn';
  }

  get region(): string {
    return /-([A-Z]{2})\b/.exec(this.tag)?.[1] ?? homeRegion(this.language);
  }
}

/** The `Intl` that FormatJS sees, so that it neither finds the VM's stubs nor a test's mocks. */
const privateIntl = { getCanonicalLocales, Locale };

function loadPrivately<T>(load: () => T): T {
  const visible = Object.getOwnPropertyDescriptor(globalThis, 'Intl');
  define(globalThis, 'Intl', privateIntl);
  try {
    return withPristineBuiltins(load);
  } finally {
    if (visible === undefined) Reflect.deleteProperty(globalThis, 'Intl');
    else Object.defineProperty(globalThis, 'Intl', visible);
  }
}

/** The name of the data file for a tag. Another region's data would give wrong answers. */
function dataName(tag: string): string {
  const language = languageOf(tag);
  const name = withoutExtensions(tag);
  return name === `${language}-${homeRegion(language)}` ? language : name;
}

class Library {
  private formatter: Formatter | undefined;
  private readonly added = new Set<string>();
  private readonly ownFiles = new Map<string, LocaleData>();

  constructor(
    private readonly name: string,
    private readonly files: () => Files,
  ) {}

  private load(): Formatter {
    this.formatter ??= loadPrivately(() => {
      const formatter = (this.files().code() as Record<string, Formatter>)[this.name]!;
      define(privateIntl, this.name, formatter);
      return formatter;
    });
    return this.formatter;
  }

  create(locales: Locales, options: object | undefined): object {
    const tag = firstLocale(locales);
    const formatter = this.load();
    this.addData(tag);
    const chosen = Object.create(options === undefined ? null : Object(options)) as object;
    // Best fit is slow, and the exact data is there.
    define(chosen, 'localeMatcher', 'lookup');
    return new formatter(tag, chosen);
  }

  addData(tag: string): void {
    const name = withoutExtensions(tag);
    if (this.added.has(name)) return;
    const formatter = this.load();
    const data = this.importedData(name) ?? this.importedData(dataName(tag)) ?? this.ownData(tag);
    // Under the tag that was asked for, which `resolvedOptions` must give back.
    formatter.__addLocaleData({ ...data, locale: name });
    this.added.add(name);
  }

  addTimeZones(): void {
    this.load();
    loadPrivately(() => this.files().timeZones?.());
  }

  /** A data file that finds no polyfill in `Intl` leaves its data in a global queue. */
  private importedData(name: string): LocaleData | undefined {
    const key = `__FORMATJS_${this.name.toUpperCase()}_DATA__`;
    const queue = Reflect.get(globalThis, key) as LocaleData[] | undefined;
    return queue?.find((data) => data.locale === name);
  }

  private ownData(tag: string): LocaleData {
    const name = dataName(tag);
    const load = this.files().locales[name];
    if (load === undefined) {
      const file = `@formatjs/intl-${this.name.toLowerCase()}/locale-data/${name}.js`;
      throw new RangeError(
        `Argus has no Intl.${this.name} data for the locale "${tag}", though a device has. ` +
          `Install FormatJS's package and import '${file}' in a setup file.`,
      );
    }
    if (!this.ownFiles.has(name)) {
      define(privateIntl, this.name, {
        __addLocaleData: (data: LocaleData) => this.ownFiles.set(name, data),
      });
      try {
        loadPrivately(load);
      } finally {
        define(privateIntl, this.name, this.formatter);
      }
    }
    return this.ownFiles.get(name)!;
  }
}

/** A computed specifier keeps these large files out of a program until a test asks for them. */
function filesOnDemand(specifier: string): Files {
  return (require(specifier) as { files: Files }).files;
}

const numbers = new Library('NumberFormat', () => filesOnDemand('./number-files'));
const dates = new Library('DateTimeFormat', () => filesOnDemand('./date-files'));

export function createNumberFormat(
  locales: Locales,
  options?: Intl.NumberFormatOptions,
): Intl.NumberFormat {
  return numbers.create(locales, options) as Intl.NumberFormat;
}

export function createDateTimeFormat(
  locales: Locales,
  options?: Intl.DateTimeFormatOptions,
): Intl.DateTimeFormat {
  // The date formatter writes its digits with the number formatter.
  numbers.addData(firstLocale(locales));
  if (options?.timeZone !== undefined && options.timeZone !== 'UTC') dates.addTimeZones();
  return dates.create(locales, options) as Intl.DateTimeFormat;
}
