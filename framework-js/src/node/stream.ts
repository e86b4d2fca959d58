import { lacking } from './internal/lacking';
import { Stream } from './internal/streams';

// The class holds the others as its properties, as in Node.
module.exports = Object.assign(Stream, lacking('stream', 'duplexPair'));
