// The package comes with `url`, which pins it.

module.exports = require('punycode/');
