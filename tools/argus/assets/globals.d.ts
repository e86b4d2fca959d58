// The globals that Argus gives a test file. A project with `@types/jest` does not need this file.
// Declare a custom matcher by adding it to `jest.Matchers`.

declare const describe: jest.Describe;
declare const fdescribe: jest.Describe;
declare const xdescribe: jest.Describe;
declare const test: jest.It;
declare const it: jest.It;
declare const fit: jest.It;
declare const xit: jest.It;
declare const xtest: jest.It;
declare const beforeAll: jest.Hook;
declare const beforeEach: jest.Hook;
declare const afterEach: jest.Hook;
declare const afterAll: jest.Hook;
declare const expect: jest.Expect;

declare namespace jest {
  type AnyFunction = (...args: any[]) => any;
  type AnyClass = abstract new (...args: any[]) => any;
  type Title = string | number | AnyFunction | AnyClass;

  interface DoneCallback {
    (error?: unknown): void;
  }
  type Body = (done: DoneCallback) => unknown;
  type Hook = (body: Body, timeout?: number) => void;

  type Rows<Args extends readonly unknown[]> = (
    title: Title,
    body: (...args: Args) => unknown,
    timeout?: number,
  ) => void;

  interface Each {
    <Row extends readonly unknown[] | [unknown]>(rows: readonly Row[]): Rows<[...Row]>;
    <Row>(rows: readonly Row[]): Rows<[row: Row, done: DoneCallback]>;
    (table: TemplateStringsArray, ...cells: unknown[]): Rows<[row: any, done: DoneCallback]>;
  }

  interface Describe {
    (title: Title, body: () => void): void;
    only: Describe;
    skip: Describe;
    each: Each;
  }

  interface It {
    (title: Title, body: Body, timeout?: number): void;
    only: It;
    skip: It;
    failing: It;
    concurrent: It;
    each: Each;
    todo(title: Title): void;
  }

  interface Matchers<R, T = {}> {
    toBe(expected: unknown): R;
    toEqual(expected: unknown): R;
    toStrictEqual(expected: unknown): R;
    toBeDefined(): R;
    toBeUndefined(): R;
    toBeNull(): R;
    toBeNaN(): R;
    toBeTruthy(): R;
    toBeFalsy(): R;
    toBeInstanceOf(expected: AnyClass | AnyFunction): R;
    toBeCloseTo(expected: number, digits?: number): R;
    toBeGreaterThan(expected: number | bigint): R;
    toBeGreaterThanOrEqual(expected: number | bigint): R;
    toBeLessThan(expected: number | bigint): R;
    toBeLessThanOrEqual(expected: number | bigint): R;
    toContain(item: unknown): R;
    toContainEqual(item: unknown): R;
    toHaveLength(length: number): R;
    toHaveProperty(path: string | readonly (string | number)[], value?: unknown): R;
    toMatch(expected: string | RegExp): R;
    toMatchObject(expected: object): R;
    toThrow(expected?: string | RegExp | AnyClass | Error): R;
    toHaveBeenCalled(): R;
    toHaveBeenCalledTimes(count: number): R;
    toHaveBeenCalledWith(...args: unknown[]): R;
    toHaveBeenLastCalledWith(...args: unknown[]): R;
    toHaveBeenNthCalledWith(nth: number, ...args: unknown[]): R;
    toHaveReturned(): R;
    toHaveReturnedTimes(count: number): R;
    toHaveReturnedWith(value?: unknown): R;
    toHaveLastReturnedWith(value?: unknown): R;
    toHaveNthReturnedWith(nth: number, value?: unknown): R;
    toMatchSnapshot(hint?: string): R;
    toMatchSnapshot(properties: { [Key in keyof T]?: unknown }, hint?: string): R;
    toMatchInlineSnapshot(snapshot?: string): R;
    toMatchInlineSnapshot(properties: { [Key in keyof T]?: unknown }, snapshot?: string): R;
    toThrowErrorMatchingSnapshot(hint?: string): R;
    toThrowErrorMatchingInlineSnapshot(snapshot?: string): R;
  }

  type Negatable<R, T> = Matchers<R, T> & { not: Matchers<R, T> };

  interface InverseAsymmetricMatchers {
    arrayContaining(items: readonly unknown[]): any;
    arrayOf(item: unknown): any;
    closeTo(value: number, digits?: number): any;
    objectContaining(properties: object): any;
    stringContaining(text: string): any;
    stringMatching(pattern: string | RegExp): any;
  }

  interface MatcherContext {
    isNot: boolean;
    promise: '' | 'resolves' | 'rejects';
    currentTestName?: string;
    testPath?: string;
    equals(left: unknown, right: unknown): boolean;
    utils: Record<string, AnyFunction>;
  }

  interface CustomMatcherResult {
    pass: boolean;
    message(): string;
  }

  type CustomMatcher = (
    this: MatcherContext,
    received: any,
    ...expected: any[]
  ) => CustomMatcherResult | Promise<CustomMatcherResult>;

  interface Expect extends InverseAsymmetricMatchers {
    <T>(received: T): Negatable<void, T> & {
      resolves: Negatable<Promise<void>, Awaited<T>>;
      rejects: Negatable<Promise<void>, unknown>;
    };
    not: InverseAsymmetricMatchers;
    any(type: AnyClass | AnyFunction): any;
    anything(): any;
    assertions(count: number): void;
    hasAssertions(): void;
    extend(matchers: Record<string, CustomMatcher>): void;
    addEqualityTesters(testers: readonly ((left: any, right: any) => boolean | undefined)[]): void;
    addSnapshotSerializer(serializer: object): void;
    getState(): MatcherContext;
    setState(state: object): void;
  }

  interface MockContext<Result, Args extends any[]> {
    calls: Args[];
    lastCall?: Args;
    contexts: unknown[];
    instances: Result[];
    invocationCallOrder: number[];
    results: (
      | { type: 'return'; value: Result }
      | { type: 'throw'; value: unknown }
      | { type: 'incomplete'; value: undefined }
    )[];
  }

  interface MockInstance<Result = any, Args extends any[] = any[]> {
    mock: MockContext<Result, Args>;
    getMockName(): string;
    getMockImplementation(): ((...args: Args) => Result) | undefined;
    mockName(name: string): this;
    mockClear(): this;
    mockReset(): this;
    mockRestore(): void;
    mockImplementation(body?: (...args: Args) => Result): this;
    mockImplementationOnce(body: (...args: Args) => Result): this;
    withImplementation<R>(body: (...args: Args) => Result, during: () => R): R;
    mockReturnThis(): this;
    mockReturnValue(value: Result): this;
    mockReturnValueOnce(value: Result): this;
    mockResolvedValue(value: Awaited<Result>): this;
    mockResolvedValueOnce(value: Awaited<Result>): this;
    mockRejectedValue(reason: unknown): this;
    mockRejectedValueOnce(reason: unknown): this;
  }

  interface Mock<Result = any, Args extends any[] = any[]> extends MockInstance<Result, Args> {
    (...args: Args): Result;
    new (...args: Args): Result;
  }

  type SpyInstance<Result = any, Args extends any[] = any[]> = MockInstance<Result, Args>;
  type MockedFunction<F extends AnyFunction> = F & MockInstance<ReturnType<F>, Parameters<F>>;
  type MockedClass<C extends AnyClass> = C &
    MockInstance<InstanceType<C>, ConstructorParameters<C>> & { prototype: Mocked<InstanceType<C>> };
  type Mocked<T> = T extends AnyFunction
    ? MockedFunction<T>
    : T extends AnyClass
      ? MockedClass<T>
      : T extends object
        ? { [Key in keyof T]: Mocked<T[Key]> } & T
        : T;

  function fn(): Mock;
  function fn<Result, Args extends any[]>(body?: (...args: Args) => Result): Mock<Result, Args>;
  function spyOn<T extends object, Key extends keyof T>(
    object: T,
    key: Key,
  ): Required<T>[Key] extends (...args: infer Args) => infer Result
    ? SpyInstance<Result, Args>
    : Required<T>[Key] extends new (...args: infer Args) => infer Result
      ? SpyInstance<Result, Args>
      : never;
  function spyOn<T, Key extends keyof T>(object: T, key: Key, kind: 'get'): SpyInstance<T[Key], []>;
  function spyOn<T, Key extends keyof T>(
    object: T,
    key: Key,
    kind: 'set',
  ): SpyInstance<void, [T[Key]]>;
  function replaceProperty<T extends object, Key extends keyof T>(
    object: T,
    key: Key,
    value: T[Key],
  ): { replaceValue(value: T[Key]): void; restore(): void };
  function mocked<T>(value: T, options?: { shallow?: boolean }): Mocked<T>;
  function isMockFunction(value: unknown): value is Mock;
  function clearAllMocks(): typeof jest;
  function resetAllMocks(): typeof jest;
  function restoreAllMocks(): typeof jest;

  function mock(name: string, factory?: () => unknown, options?: { virtual?: boolean }): typeof jest;
  const doMock: typeof mock;
  function setMock(name: string, exports: unknown): typeof jest;
  function unmock(name: string): typeof jest;
  function dontMock(name: string): typeof jest;
  function deepUnmock(name: string): typeof jest;
  function enableAutomock(): typeof jest;
  function disableAutomock(): typeof jest;
  function requireActual<T = any>(name: string): T;
  function requireMock<T = any>(name: string): T;
  function createMockFromModule<T = any>(name: string): T;
  function resetModules(): typeof jest;
  function isolateModules(body: () => void): typeof jest;
  function isolateModulesAsync(body: () => Promise<void>): Promise<void>;

  interface FakeTimersConfig {
    advanceTimers?: boolean | number;
    doNotFake?: readonly string[];
    legacyFakeTimers?: boolean;
    now?: number | Date;
    timerLimit?: number;
  }

  function useFakeTimers(config?: FakeTimersConfig): typeof jest;
  function useRealTimers(): typeof jest;
  function advanceTimersByTime(milliseconds: number): void;
  function advanceTimersByTimeAsync(milliseconds: number): Promise<void>;
  function advanceTimersToNextFrame(): void;
  function advanceTimersToNextTimer(steps?: number): void;
  function advanceTimersToNextTimerAsync(steps?: number): Promise<void>;
  function runAllTicks(): void;
  function runAllTimers(): void;
  function runAllTimersAsync(): Promise<void>;
  function runOnlyPendingTimers(): void;
  function runOnlyPendingTimersAsync(): Promise<void>;
  function clearAllTimers(): void;
  function getTimerCount(): number;
  function now(): number;
  function setSystemTime(time?: number | Date): void;
  function getRealSystemTime(): number;

  function getSeed(): number;
  function setTimeout(milliseconds: number): typeof jest;
  function retryTimes(
    count: number,
    options?: { logErrorsBeforeRetry?: boolean; retryImmediately?: boolean; waitBeforeRetry?: number },
  ): typeof jest;
}
