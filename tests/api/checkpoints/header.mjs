// Opens and rewrites the header of a safetensors file, as another program would.

export function headerOf(file) {
  const bytes = Buffer.from(file);
  const end = 8 + Number(bytes.readBigUInt64LE(0));
  return { header: JSON.parse(bytes.subarray(8, end)), body: bytes.subarray(end) };
}

export function fileOf(text, body = Buffer.alloc(0)) {
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(Buffer.byteLength(text)));
  return Buffer.concat([length, Buffer.from(text), body]);
}

/** The file with other metadata, and no checksums. */
export function edited(file, change) {
  const { header, body } = headerOf(file);
  const __metadata__ = { ...header.__metadata__, crc32: undefined, ...change(header.__metadata__) };
  return fileOf(JSON.stringify({ ...header, __metadata__ }), body);
}
