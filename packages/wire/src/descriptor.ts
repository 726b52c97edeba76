import { ALGORITHMS, CALL_NAMES, type Descriptor, describe, MAX_LABEL_BYTES, REDUCE_OPS } from '@ccl/core/internal';
import { malformed, Reader, Writer } from './bytes.js';
import { count, digest, dtype, type Field, oneOf, optional, record, text } from './fields.js';

const MAX_DESCRIPTOR_BYTES = 1024;

/** A field that takes no bytes, so that being present is all it says. */
const mark: Field<true> = { write() {}, read: () => true };

const FIRST_FIELDS = {
  call: oneOf('call', CALL_NAMES),
  refused: optional(mark),
  dtype: optional(dtype),
  outputDtype: optional(dtype),
  op: optional(oneOf('op', REDUCE_OPS)),
  count: optional(count),
  digest: optional(digest),
  rowLength: optional(count),
  root: optional(count),
  peer: optional(count),
  algorithm: optional(oneOf('algorithm', ALGORITHMS)),
  label: optional(text('label', MAX_LABEL_BYTES)),
};

const ADDED_FIELDS = {
  customOp: optional(text('name', MAX_LABEL_BYTES)),
  width: optional(count),
  exclusive: optional(mark),
  indices: optional(dtype),
};

/** By version, from 1. A descriptor is written in the first that can hold it. */
const LAYOUTS: Field<Descriptor>[] = [
  record<Omit<Descriptor, keyof typeof ADDED_FIELDS>>(FIRST_FIELDS),
  record<Descriptor>({ ...FIRST_FIELDS, ...ADDED_FIELDS }),
];

function layoutOf(version: number): Field<Descriptor> {
  const layout = LAYOUTS[version - 1];
  if (!layout)
    throw malformed(`a descriptor has version ${version}, and this release reads up to version ${LAYOUTS.length}`);
  return layout;
}

/** Its version and then its fields, or 0 for none. */
export const optionalDescriptor: Field<Descriptor | undefined> = {
  write(writer, value) {
    if (!value) return void writer.u8(0);
    const version = Object.keys(ADDED_FIELDS).some((name) => Reflect.get(value, name) !== undefined) ? 2 : 1;
    layoutOf(version).write(writer.u8(version), value);
  },
  read(reader) {
    const version = reader.u8();
    return version === 0 ? undefined : layoutOf(version).read(reader);
  },
};

/** What ranks compare about a call, in at most 1,024 bytes. */
export function encodeDescriptor(value: Descriptor): Uint8Array {
  const writer = new Writer();
  optionalDescriptor.write(writer, value);
  return writer.finish();
}

/** Decodes exactly one descriptor. */
export function decodeDescriptor(bytes: Uint8Array): Descriptor {
  const reader = new Reader(bytes, 'a descriptor');
  if (bytes.length > MAX_DESCRIPTOR_BYTES) throw malformed(`a descriptor has more than ${MAX_DESCRIPTOR_BYTES} bytes`);
  const value = layoutOf(reader.u8()).read(reader);
  reader.end();
  return value;
}

/** The 64-bit FNV-1a hash of the UTF-16 code units of a descriptor's text. */
export function fingerprintOf(descriptor: Descriptor): bigint {
  const words = describe(descriptor);
  let hash = 0xcbf29ce484222325n;
  for (let i = 0; i < words.length; i++)
    hash = BigInt.asUintN(64, (hash ^ BigInt(words.charCodeAt(i))) * 0x100000001b3n);
  return hash;
}
