import { noteLog } from '../channel/notes';

/** Adds to the file's logs. `kind` is a `console` method, `stdout` or `stderr`. */
export function writeLog(kind: string, text: string): void {
  noteLog(kind, text);
}
