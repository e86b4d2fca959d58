import { lacking } from './internal/lacking';

/** There is no terminal whose cursor could move. */
const ignore = (): boolean => true;

module.exports = {
  ...lacking('readline', 'Interface createInterface emitKeypressEvents'),
  promises: require('./readline/promises'),
  clearLine: ignore,
  clearScreenDown: ignore,
  cursorTo: ignore,
  moveCursor: ignore,
};
