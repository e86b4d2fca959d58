// As under Jest, fake timers leave this module alone.

import { realTimers } from '../loop/loop';

export const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate } = realTimers;
