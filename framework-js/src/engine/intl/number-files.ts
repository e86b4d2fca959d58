// The files of FormatJS that format numbers. Provisioning keeps only the ones named here.

import type { Files } from './formatjs';

export const files: Files = {
  code: () => require('@formatjs/intl-numberformat'),
  locales: {
    ar: () => require('@formatjs/intl-numberformat/locale-data/ar.js'),
    de: () => require('@formatjs/intl-numberformat/locale-data/de.js'),
    en: () => require('@formatjs/intl-numberformat/locale-data/en.js'),
    'en-GB': () => require('@formatjs/intl-numberformat/locale-data/en-GB.js'),
    'en-IN': () => require('@formatjs/intl-numberformat/locale-data/en-IN.js'),
    es: () => require('@formatjs/intl-numberformat/locale-data/es.js'),
    fr: () => require('@formatjs/intl-numberformat/locale-data/fr.js'),
    hi: () => require('@formatjs/intl-numberformat/locale-data/hi.js'),
    it: () => require('@formatjs/intl-numberformat/locale-data/it.js'),
    ja: () => require('@formatjs/intl-numberformat/locale-data/ja.js'),
    ko: () => require('@formatjs/intl-numberformat/locale-data/ko.js'),
    nl: () => require('@formatjs/intl-numberformat/locale-data/nl.js'),
    pt: () => require('@formatjs/intl-numberformat/locale-data/pt.js'),
    ru: () => require('@formatjs/intl-numberformat/locale-data/ru.js'),
    tr: () => require('@formatjs/intl-numberformat/locale-data/tr.js'),
    zh: () => require('@formatjs/intl-numberformat/locale-data/zh.js'),
  },
};
