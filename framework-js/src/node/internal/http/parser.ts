// Node's private HTTP parser, from `http-parser-js`.

import type { Buffer } from '../buffer';

export interface Parser {
  /** The callbacks, by the class's `kOn…` numbers. */
  [callback: number]: unknown;
  execute(chunk: Buffer): number | Error;
  finish(): Error | undefined;
}

interface ParserClass {
  new (type: string): Parser;
  encoding: string;
  readonly RESPONSE: string;
  readonly methods: string[];
  readonly kOnExecute: number;
  readonly kOnHeadersComplete: number;
  readonly kOnBody: number;
  readonly kOnMessageComplete: number;
}

export const { HTTPParser } = require('http-parser-js') as { HTTPParser: ParserClass };

HTTPParser.encoding = 'latin1';
// To read this property is the package's switch from the callbacks of Node 0.12 to today's.
Reflect.get(HTTPParser, 'kOnExecute');
