// The files of FormatJS that format dates. Provisioning keeps only the ones named here.

import type { Files } from './formatjs';

export const files: Files = {
  code: () => require('@formatjs/intl-datetimeformat'),
  timeZones: () => require('@formatjs/intl-datetimeformat/add-all-tz.js'),
  locales: {
    en: () => require('@formatjs/intl-datetimeformat/locale-data/en.js'),
  },
};
