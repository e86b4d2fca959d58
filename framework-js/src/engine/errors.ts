// How Hermes words the errors for what a device lacks.

export function missingGlobal(message: string): string | undefined {
  return /^Property '(.+)' doesn't exist/.exec(message)?.[1];
}

export function lacksFunction(message: string): boolean {
  return /^undefined is not a function|^undefined cannot be used as a constructor/.test(message);
}
