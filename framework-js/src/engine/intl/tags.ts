// Language tags.

export type Locales = string | readonly string[] | undefined;

/** Every test runs in this locale. */
export const DEFAULT_LOCALE = 'en-US';

const WELL_FORMED = /^([a-z]{2,3}|[a-z]{5,8})(-[a-z\d]{1,8})*$/i;

function canonical(tag: unknown): string {
  if (typeof tag !== 'string' && (typeof tag !== 'object' || tag === null)) {
    throw new TypeError('Incorrect object type');
  }
  const text = String(tag);
  if (!WELL_FORMED.test(text)) throw new RangeError(`Invalid language tag: ${text}`);
  let isExtension = false;
  const cased = (part: string, index: number): string => {
    isExtension ||= part.length === 1;
    if (index === 0 || isExtension) return part;
    if (part.length === 2) return part.toUpperCase();
    return part.length === 4 ? part.charAt(0).toUpperCase() + part.slice(1) : part;
  };
  return text.toLowerCase().split('-').map(cased).join('-');
}

/** It corrects the case. It does not replace retired codes, such as `iw` for `he`. */
export function getCanonicalLocales(locales?: Locales): string[] {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError('Cannot convert null value to object');
  return [...new Set(Array.from(typeof locales === 'string' ? [locales] : locales, canonical))];
}

export function firstLocale(locales: Locales): string {
  return getCanonicalLocales(locales)[0] ?? DEFAULT_LOCALE;
}

export function languageOf(tag: string): string {
  return tag.replace(/-.*/, '');
}

export function withoutExtensions(tag: string): string {
  return tag.replace(/-[a-z\d]-.*/, '');
}

const HOME_TAGS = 'cs-CZ da-DK el-GR en-US he-IL hi-IN ja-JP ko-KR nb-NO pt-BR sv-SE uk-UA vi-VN zh-CN';

/** The region whose conventions a bare language has. It is most often the same two letters. */
export function homeRegion(language: string): string {
  const tag = HOME_TAGS.split(' ').find((home) => languageOf(home) === language);
  return tag?.slice(-2) ?? language.toUpperCase();
}
