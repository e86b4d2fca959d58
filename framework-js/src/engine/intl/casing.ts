// Locale casing: Unicode's default mapping, and its special rules for four languages.

import { firstLocale, languageOf, type Locales } from './tags';

const DOT_ABOVE = '\u0307';

/** Greek capitals carry no accents. An accent that kept two vowels apart leaves a diaeresis. */
function withoutGreekAccents(text: string): string {
  return text.replace(/[\u0370-\u03ff\u1f00-\u1fff][\u0300-\u03ff\u1f00-\u1fff]*/g, (word) => {
    const letters = word.normalize('NFD');
    // The word for "or" keeps its accent.
    if (/^[ηΗ]\u0301$/.test(letters)) return word;
    return letters
      .replace(/([αεηουΑΕΗΟΥ])[\u0300\u0301\u0342]([ιυΙΥ])(?!\u0308)/g, '$1$2\u0308')
      .replace(/[\u0300\u0301\u0313\u0314\u0342]/g, '')
      .normalize('NFC');
  });
}

function textOf(receiver: unknown): string {
  if (receiver === null || receiver === undefined) throw new TypeError('Value not coercible to object');
  return String(receiver);
}

function toLocaleUpperCase(this: unknown, locales?: Locales): string {
  const text = textOf(this);
  switch (languageOf(firstLocale(locales))) {
    case 'az':
    case 'tr':
      return text.replace(/i/g, 'İ').toUpperCase();
    case 'el':
      return withoutGreekAccents(text).toUpperCase();
    case 'lt':
      return text.replace(/([ijį])\u0307/g, '$1').toUpperCase();
    default:
      return text.toUpperCase();
  }
}

function toLocaleLowerCase(this: unknown, locales?: Locales): string {
  const text = textOf(this);
  switch (languageOf(firstLocale(locales))) {
    case 'az':
    case 'tr':
      return text
        .replace(/İ|I\u0307/g, 'i')
        .replace(/I/g, 'ı')
        .toLowerCase();
    case 'lt':
      // An i keeps its dot beneath an accent.
      return text
        .replace(/[ÌÍĨ]/g, (letter) => letter.normalize('NFD'))
        .replace(/[IJĮ](?=[\u0300-\u0314])/g, `$&${DOT_ABOVE}`)
        .toLowerCase();
    default:
      return text.toLowerCase();
  }
}

export const methods = { toLocaleLowerCase, toLocaleUpperCase };
