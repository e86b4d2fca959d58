declare const module: { exports: unknown };

module.exports = (require('../assert') as { strict: unknown }).strict;
