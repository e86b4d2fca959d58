//! The pieces that programs are made of. Every variable holds a small integer.
//!
//! | Hole | Filled with |
//! |---|---|
//! | `$a`, `$b` | two names that the template declares, which often shadow others |
//! | `$E` | an expression that uses neither of them |
//! | `$I` | an expression that may use both |
//! | `$V` | a variable that may be assigned to |
//! | `$U` | a number unique to this use of the template |
//! | `$B`, `$L` | statements in a block, or in the body of a loop labelled `loop$U` |
//! | `$F`, `$G`, `$A`, `$H` | the body of a function, generator, async function or async generator |
//!
//! Promises are awaited one at a time, because Hermes settles them in fewer steps than Node.

pub(crate) const EXPRESSIONS: &[&str] = &[
    "(($E + $E) % 97)",
    "(($E * 3 - $E) % 89 | 0)",
    "($E % 2 ? $E : $E)",
    "($E % 3 && $E || $E)",
    "($V = $E)",
    "($V++)",
    "(--$V)",
    "($V ||= $E)",
    "($V &&= $E)",
    "([$V] = [$E])[0]",
    "({ k: $V = $E } = { n: 4 }).n",
    "(({ k: $E })?.k ?? $E)",
    "(null?.k.j($E) ?? $E)",
    "(($a) => $a + 1)($E)",
    "(({ $a = $E, ...rest }, ...[$b]) => $I + rest.k)({ k: 1 }, $E)",
    "Math.max(...[$E, $E])",
    "((parts, value) => parts.raw[0].length + value)`\\n${$E}`",
    "Number(/(?<digits>\\d+)/.exec(`n${$E}`).groups.digits)",
    "`É${$E}`.replace(/\\p{Lu}/u, '').length",
    "(() => (this?.own ?? 0))()",
    "new (class { k = $E; })().k",
];

pub(crate) const SIMPLE_STATEMENTS: &[&str] =
    &["log($E);", "log($E, $E);", "$V = $E;", "later(() => $E);", "later(() => $V++);"];

pub(crate) const STATEMENTS: &[&str] = &[
    "{ const $a = $E, $b = $E; $B }",
    "{ const { $a, k: [$b = $E] } = { $a: $E, k: [] }; $B }",
    "if ($E % 2) { let $a = $E, $b = $E; $B } else log($E);",
    "loop$U: for (let $a = 0, $b = $E; $a < 3; $a++) { later(() => $a + $b); $L }",
    "loop$U: for (let $a = 0, $b = 0; $a < 4; $a++) { later(() => $a); $a++; $b += 2; $L }",
    "loop$U: for (const [$a, $b] of [[1, $E], [2, $E]]) { $L }",
    "loop$U: for (const key in { p: 1, qq: 2 }) { const $a = key.length, $b = $E; $L }",
    "{ let n$U = 0; loop$U: while (n$U++ < 2) { let $a = n$U, $b; $b ??= n$U; $L } }",
    "{ let n$U = 0; loop$U: do { const $a = n$U, $b = $E; $L } while (++n$U < 2); }",
    "switch ($E % 3) { case 0: log($E); case 1: { const $a = $E, $b = 1; $B break; } default: log(9); }",
    "switch (1) { case 1: let $a = $E, $b = $E; later(() => $I); }",
    "try { throw $E; } catch ($a) { const $b = $E; later(() => $a); $B } finally { log($E); }",
    "try { throw { $a: $E }; } catch ({ $a, $b = 2 }) { $B }",
    "{ const $a = $E, $b = 0; try { $a += 1; } catch (error) { log(error.name, $I); } }",
    "{ log(named($E)); function named($a, $b = $a + 1) { $F return $I; } later(() => named.name); }",
    "{ const named = ($a, $b) => { $F return $I; }; log(named($E, $E), named.name, named.length); }",
    "log(function ($a, $b) { $F for (const n of [0, 1]) later(() => arguments[n]); }.call({ own: 5 }, $E, $E));",
    "for (const value of (function* ($a, $b) { try { $G yield $I; } finally { log(7); } })($E, $E)) log(value);",
    "{ class Named { k = $E; #p = $E; static s = $E; static #q = 2; static { Named.t = Named.#q; } \
       get p() { return this.#p++; } #m($a, $b) { $F return $I; } call() { return this.#m(this.k, 1); } \
       static has(it) { return #p in it; } } const made = new Named(); \
       log(made.p, made.p, made.call(), Named.s, Named.t, Named.name, Named.has(made), Named.has({})); \
       later(() => [made instanceof Named, Named.has(made), new Named().k]); }",
    "{ class Base { constructor(...all) { this.own = all.length; this.by = new.target.name; } m() { return $E; } \
       static s() { return this.name; } } \
       const Named = class extends Base { f = () => this.own + super.m(); ['k' + $E] = 1; \
       constructor($a, $b = 2) { super($a, $b); $F } m() { return super.m() + 1; } static s() { return super.s(); } }; \
       const made = new Named($E); log(made.f(), made.m(), made.by, Named.s()); later(() => Object.keys(new Named(1))); }",
    "{ class Named extends Error { name = 'Named'; } class List extends Array {} \
       log(new Named('m') instanceof Named, String(new Named('m')), new List(1, 2).length); }",
    "log({ __proto__: { m: () => $E }, own: 3, m($a, $b) { $F return super.m() + $I; } }.m($E, $E));",
];

pub(crate) const LOOP_STATEMENTS: &[&str] =
    &["if ($E % 3 === 0) continue", "if ($E % 4 === 0) break"];

pub(crate) const RETURN: &str = "if ($E % 5 === 0) return $E;";

pub(crate) const YIELDS: &[&str] = &["yield $E;", "yield* [$E, $E];"];

pub(crate) const AWAITS: &[&str] = &[
    "log(await $E);",
    "try { await Promise.reject($E); } catch ($a) { const $b = await $E; $B }",
    "log(await (async ({ $a }, $b = $E) => { $A return $I; })({ $a: $E }));",
    "log(await (async function ($a, $b) { $A return arguments.length + $I; }).call({ own: 2 }, $E, $E));",
    "{ class Base { async m() { return $E; } } class Named extends Base { own = 6; \
       f = async () => this.own + (await super.m()); async m($a, $b) { $A return (await super.m()) + $I; } } \
       log(await new Named().m($E, $E), await new Named().f()); }",
    "loop$U: for await (const $a of [$E, Promise.resolve($E)]) { const $b = $E; $L }",
    "for await (const value of (async function* ($a, $b) { try { $H yield $I; } finally { log(8); } })($E, $E)) \
       { log(value); if (value % 4 === 0) break; }",
];
