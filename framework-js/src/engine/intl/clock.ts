// The time that a date formatter formats when it is given none.

let fakeClock: { readonly now: number } | undefined;

/** Fake timers call this in place of replacing `Intl`, when `toFake` names it. */
export function setIntlClock(clock: typeof fakeClock): void {
  fakeClock = clock;
}

export function intlNow(): number {
  return fakeClock?.now ?? Date.now();
}
