// The styles that the packages of Jest and Vitest use. They paint only while a message is made for
// the report.

import { colours } from '../expect/colours';

type Style = (text: unknown) => string;

function style(open: number, close: number): Style {
  const opening = `\u001b[${open}m`;
  const closing = `\u001b[${close}m`;
  return (text) => {
    const plain = String(text);
    if (!colours.areOn || plain === '') return plain;
    // Reopened after a nested style, and closed on each line, so that lines can be indented.
    const reopened = plain.split(closing).join(closing + opening);
    return opening + reopened.split('\n').join(`${closing}\n${opening}`) + closing;
  };
}

export default {
  bold: style(1, 22),
  dim: style(2, 22),
  inverse: style(7, 27),
  red: style(31, 39),
  green: style(32, 39),
  yellow: style(33, 39),
  gray: style(90, 39),
  bgYellow: style(43, 49),
};
