// Colour libraries ask. A test's output goes to a report, never to a terminal.

export function isatty(): boolean {
  return false;
}

export default { isatty };
