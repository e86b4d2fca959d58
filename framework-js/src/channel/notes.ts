// Lines that explain a run while it goes on. They carry no nonce and cannot pass anything.

import { printLine } from './primordials';
import { jsonCount, jsonString } from './serialize';

// The newline ends any line that a test left unfinished.
const PREFIX = '\n__ARGUS_NOTE__:';

/** Adds to the file's logs. `kind` is a `console` method, `stdout` or `stderr`; `site` is a stack. */
export function noteLog(kind: string, text: string, site = ''): void {
  const log = '{"kind":' + jsonString(kind) + ',"text":' + jsonString(text) + ',"site":' + jsonString(site) + '}';
  printLine(PREFIX + '{"log":' + log + '}');
}

/** If the VM has to be killed, the report says that it was "while `phrase`". */
export function noteDoing(phrase: string): void {
  printLine(PREFIX + '{"doing":' + jsonString(phrase) + '}');
}

/** A failure that came before the file needed Node. */
export function noteFailure(failure: { readonly message: string }): void {
  printLine(PREFIX + '{"failure":' + jsonString(failure.message) + '}');
}

/** This run can no longer pass, whatever the frame says. */
export function noteNeedsNode(what: string): void {
  printLine(PREFIX + '{"needsNode":' + jsonString(what) + '}');
}

/** `ImportTime` in `tools/core`. A setup file and the test file have no importer. */
export function noteImportTime(name: string, importer: string, ownMs: number, totalMs: number): void {
  const names = '"name":' + jsonString(name) + ',"importer":' + jsonString(importer);
  printLine(
    PREFIX + '{"importTime":{' + names + ',"ownMs":' + jsonCount(ownMs) + ',"totalMs":' + jsonCount(totalMs) + '}}',
  );
}
