// Readers for the files that people write. A mistake is an `INVALID_ARGUMENT` that gives its path.

import { checkChoice, checkInteger, checkList } from '../data/scalars.js';
import { CclError, invalid, reasonText } from '../errors.js';
import { files } from '../files.js';
import { parseBytes } from './sizes.js';

export type Reader<T> = (path: string, value: unknown) => T;

const MAX_FILE_CHARACTERS = 65_536;

const plain = (word: string) => word.toLowerCase().replaceAll(/[\s_-]/g, '');

/** A number may be in quotes. */
const numeric = (value: unknown) => (typeof value === 'string' && /^\s*[\d.]+\s*$/.test(value) ? Number(value) : value);

const text: Reader<string> = (path, value) => {
  if (typeof value !== 'string') throw invalid(path, 'a string', value);
  return value.trim();
};

const size: Reader<number> = (path, value) => {
  const bytes = typeof value === 'string' ? parseBytes(value) : value;
  if (!Number.isSafeInteger(bytes) || (bytes as number) < 0)
    throw invalid(path, "a number of bytes, or a size such as '64 KiB' or '80 GiB'", value);
  return bytes as number;
};

const flag: Reader<boolean> = (path, value) =>
  checkChoice(path, [true, false].find((each) => `${each}` === plain(`${value}`)) ?? value, [true, false]);

const version: Reader<1> = (path, value) => {
  if (numeric(value) !== 1) throw invalid(path, '1, the only version that this release reads', value);
  return 1;
};

const count =
  (most: number): Reader<number> =>
  (path, value) =>
    checkInteger(path, numeric(value), 1, most);

/** A word, like a key, may be in any letter case, with or without underscores, hyphens and spaces. */
const word =
  <T extends string>(words: readonly T[]): Reader<T> =>
  (path, value) =>
    checkChoice(path, words.find((each) => plain(each) === plain(text(path, value))) ?? value, words);

const list =
  <T>(item: Reader<T>): Reader<T[]> =>
  (path, value) => {
    if (!Array.isArray(value)) throw invalid(path, 'a list', value);
    return checkList(path, value).map((each, index) => item(`${path}[${index}]`, each));
  };

function object<F extends Record<string, Reader<unknown>>>(fields: F): Reader<{ [K in keyof F]?: ReturnType<F[K]> }> {
  const names = Object.keys(fields);
  return (path, value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) throw invalid(path, 'an object', value);
    const found: Record<string, unknown> = {};
    for (const [key, field] of Object.entries(value).filter(([, field]) => field !== undefined)) {
      const name = names.find((each) => plain(each) === plain(key));
      const problem = name === undefined ? `is unknown; the keys are ${names.join(', ')}` : 'is given twice';
      if (name === undefined || name in found)
        throw new CclError('INVALID_ARGUMENT', `the key ${JSON.stringify(key.slice(0, 60))} of ${path} ${problem}`);
      found[name] = fields[name](`${path}.${name}`, field);
    }
    return found as never;
  };
}

/** `what` is the kind of file, with its article. */
function json(what: string, given: unknown): unknown {
  if (typeof given !== 'string') throw invalid(what, 'given as its text', given);
  if (given.length > MAX_FILE_CHARACTERS)
    throw new CclError('LIMIT', `${what} may have ${MAX_FILE_CHARACTERS} characters`);
  try {
    // This also drops a byte-order mark.
    return JSON.parse(given.trim());
  } catch (cause) {
    const reason = reasonText(cause).replaceAll(/\s+/g, ' ');
    throw new CclError(
      'INVALID_ARGUMENT',
      `${what} must be JSON, in UTF-8, with no comments or trailing commas: ${reason}`,
      { cause },
    );
  }
}

/** Enough of a file for `json` to read or refuse it. It may be a pipe, or a device that never ends. */
function file(path: string): string {
  const fs = files();
  const [descriptor, bytes] = [fs.openSync(path, 'r'), new Uint8Array(4 * MAX_FILE_CHARACTERS + 4)];
  let length = 0;
  try {
    for (let got = 1; got > 0 && length < bytes.length; length += got)
      got = fs.readSync(descriptor, bytes.subarray(length));
  } finally {
    fs.closeSync(descriptor);
  }
  return new TextDecoder().decode(bytes.subarray(0, length));
}

export const read = { count, file, flag, json, list, numeric, object, size, text, version, word };
