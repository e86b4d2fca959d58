// To subscribe takes Node, so what a package publishes here has no audience.

import { lacking } from './internal/lacking';

function channel(name: string): object {
  return { ...lacking('Channel', 'bindStore subscribe unsubscribe'), name, hasSubscribers: false, publish() {} };
}

module.exports = {
  ...lacking('diagnostics_channel', 'Channel subscribe tracingChannel unsubscribe'),
  channel,
  hasSubscribers: () => false,
};
