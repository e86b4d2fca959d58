import { Stream } from './internal/streams';

// The class holds the others as its properties, as in Node.
module.exports = Stream;
