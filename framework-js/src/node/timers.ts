// As under Jest, fake timers leave this module alone.

import { realTimers } from '../loop/loop';

const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate } = realTimers;

module.exports = { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate };
