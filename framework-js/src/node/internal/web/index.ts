// The web's classes that refer to each other. They are bundled together, and each is loaded alone.

export const PARTS = {
  abort: () => require('./abort'),
  blob: () => require('./blob'),
  channels: () => require('./channels'),
  events: () => require('./events'),
  formData: () => require('./form-data'),
  headers: () => require('./headers'),
  request: () => require('./request'),
  response: () => require('./response'),
  streams: () => require('./streams'),
  url: () => require('whatwg-url-minimum'),
  xhr: () => require('./xhr'),
};
