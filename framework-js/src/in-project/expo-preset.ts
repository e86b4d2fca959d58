// A config that an earlier release printed names this file in place of the setup file of
// `jest-expo`, and maps `argus-expo/setup` to that.

declare const require: (specifier: string) => unknown;

require('./expo-platform');
require('argus-expo/setup');

export {};
