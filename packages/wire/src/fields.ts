import { DTYPES, invalid } from '@ccl/core/internal';
import { malformed, type Reader, type Writer } from './bytes.js';

/** How one value is written and read. Descriptors and messages are tables of these. */
export interface Field<T> {
  write(writer: Writer, value: T): void;
  read(reader: Reader): T;
}

/** A field for each property, in the order of the bytes. */
export type Fields<T> = { readonly [K in keyof T]-?: Field<T[K]> };

export const count: Field<number> = { write: (writer, value) => writer.count(value), read: (reader) => reader.count() };
export const signed: Field<number> = {
  write: (writer, value) => writer.signed(value),
  read: (reader) => reader.signed(),
};
export const digest: Field<bigint> = { write: (writer, value) => writer.u64(value), read: (reader) => reader.u64() };

export function oneOf<T>(name: string, choices: readonly T[]): Field<T> {
  return {
    write: (writer, value) => writer.choice(name, choices, value),
    read: (reader) => reader.choice(name, choices),
  };
}

export const dtype = oneOf('dtype', DTYPES);

export const bytes: Field<Uint8Array> = {
  write: (writer, value) => writer.u32(value.length).bytes(value),
  read: (reader) => reader.bytes(reader.u32()),
};

export function text(name: string, maxBytes = Infinity): Field<string> {
  return {
    write(writer, value) {
      const encoded = new TextEncoder().encode(value);
      if (encoded.length > maxBytes) throw invalid(name, `at most ${maxBytes} bytes`, value);
      bytes.write(writer, encoded);
    },
    read(reader) {
      const length = reader.u32();
      if (length > maxBytes) throw malformed(`a ${name} has ${length} bytes, and the limit is ${maxBytes}`);
      return reader.text(length);
    },
  };
}

export const counts: Field<readonly number[]> = {
  write(writer, values) {
    writer.u32(values.length);
    for (const value of values) writer.count(value);
  },
  read(reader) {
    const values: number[] = [];
    for (let left = reader.u32(); left > 0; left--) values.push(reader.count());
    return values;
  },
};

export function optional<T>(field: Field<T>): Field<T | undefined> {
  return {
    write: (writer, value) => (value === undefined ? writer.u8(0) : field.write(writer.u8(1), value)),
    read: (reader) => (reader.choice('presence mark', [false, true]) ? field.read(reader) : undefined),
  };
}

/** A last field that takes no bytes when it is absent, so that it can be added to a layout that has been released. */
export function trailing<T>(field: Field<T>): Field<T | undefined> {
  return {
    write: (writer, value) => value !== undefined && field.write(writer, value),
    read: (reader) => (reader.remaining > 0 ? field.read(reader) : undefined),
  };
}

/** Properties that are absent stay absent. */
export function record<T>(fields: Fields<T>): Field<T> {
  const names = Object.keys(fields) as (keyof T)[];
  return {
    write(writer, value) {
      for (const name of names) fields[name].write(writer, value[name]);
    },
    read(reader) {
      const value = {} as T;
      for (const name of names) {
        const property = fields[name].read(reader);
        if (property !== undefined) value[name] = property;
      }
      return value;
    },
  };
}
