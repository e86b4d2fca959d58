import { Stream } from '../internal/streams';

module.exports = Stream.promises;
