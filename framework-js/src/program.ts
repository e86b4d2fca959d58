// The shapes that the linker emits and the host passes in. Types only.

/** A module's index in the program. */
export type Slot = number;

export type Factory = (
  this: unknown,
  module: { exports: unknown },
  exports: unknown,
  require: (specifier: string) => unknown,
  filename?: string,
  dirname?: string,
  jest?: unknown,
) => void;

/**
 * Three entries for each specifier that a module may ask for:
 * 1. the specifier;
 * 2. the slot that it resolves to, or the message to throw because it does not;
 * 3. the slot of its manual mock, or -1. For a bare specifier that is the file in a root
 *    `__mocks__` folder. For a `jest.mock` call it may be the one beside the module.
 */
export type Links = readonly (string | Slot)[];

/** The name is a path from the run's root, or starts with `argus:`. */
export type Definition = readonly [name: string, links: Links, factory: Factory];

/** A part of the module table. It makes a definition only when asked, to keep start-up flat. */
export type Chunk = (slot: Slot) => Definition | undefined;

/** What a test bundle's code evaluates to. */
export interface Epilogue {
  /** Takes precedence over the prelude. */
  readonly modules?: Chunk;
  readonly test: Slot;
  readonly setupFiles: readonly Slot[];
  readonly setupFilesAfterEnv: readonly Slot[];
  readonly snapshotSerializers: readonly Slot[];
}

/** `RuntimeConfig` in `tools/core`. */
export interface RuntimeConfig {
  readonly dialect: 'jest29' | 'jest30' | 'vitest';
  readonly globals: Readonly<Record<string, unknown>>;
  readonly injectGlobals: boolean;
  readonly automock: boolean;
  readonly unmockedModulePathPatterns: readonly string[];
  readonly clearMocks: boolean;
  readonly resetMocks: boolean;
  readonly restoreMocks: boolean;
  readonly resetModules: boolean;
  readonly testTimeout: number;
  readonly maxConcurrency: number;
  readonly fakeTimers: Readonly<Record<string, unknown>>;
  readonly snapshotFormat: Readonly<Record<string, unknown>>;
}

/** `RunOptions` in `tools/core`. */
export interface RunOptions {
  readonly testNamePattern: string | null;
  readonly updateSnapshots: 'none' | 'new' | 'all';
  readonly randomize: boolean;
  readonly seed: number;
  readonly shard: { readonly index: number; readonly total: number } | null;
  readonly failFast: boolean;
}

/** `VmInfo` in `tools/core`. */
export interface VmInfo {
  readonly engine: 'legacy' | 'v1';
  readonly release: string;
  readonly bytecodeVersion: number;
  readonly pinnedRelease: string | null;
}

/** The first line of the epilogue, which `argus-run-one` writes for each run. */
export interface Settings {
  readonly path: string;
  readonly rootDir: string;
  readonly config: RuntimeConfig;
  readonly options: RunOptions;
  readonly vm: VmInfo;
  readonly env: Readonly<Record<string, string>>;
  readonly snapshots: Readonly<Record<string, string>>;
}

export interface Program {
  readonly settings: Settings;
  readonly entries: Epilogue;
  definition(slot: Slot): Definition;
  /** Loads an `argus:` module. These are never mocked or reset. */
  requireInternal(slot: Slot): unknown;
}
