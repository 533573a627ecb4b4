// Writes IDX files for tests.

const TYPES = {
  uint8: [0x08, 1, 'writeUInt8'],
  int8: [0x09, 1, 'writeInt8'],
  int16: [0x0b, 2, 'writeInt16BE'],
  int32: [0x0c, 4, 'writeInt32BE'],
  float32: [0x0d, 4, 'writeFloatBE'],
  float64: [0x0e, 8, 'writeDoubleBE'],
};

/** The header declares `shape` whatever the count of `values`, so a test can make a wrong file. */
export function idxFile(type, shape, values = []) {
  const [code, width, write] = TYPES[type];
  const offset = 4 + 4 * shape.length;
  const file = Buffer.alloc(offset + width * values.length);
  file.set([0, 0, code, shape.length]);
  shape.forEach((size, axis) => file.writeUInt32BE(size, 4 + 4 * axis));
  values.forEach((value, i) => file[write](value, offset + width * i));
  return file;
}
