/** What `for await` looks for. Legacy Hermes has no symbol for it, so lowered code uses a name. */
export const ASYNC_ITERATOR: typeof Symbol.asyncIterator = Symbol.asyncIterator ?? '@@asyncIterator';
