// The detector of encodings, as a file of its own. Bundlers copy it as it is, since they would warn of so large a chunk.

export { chardet } from 'jschardet';
