// @sinonjs/fake-timers reads only `global` from its commons. Because this is not the object that
// gets the clock, the package leaves the `timers` module real, which React's `act` relies on.

export const global = { Date };
