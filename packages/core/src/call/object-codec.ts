// Objects travel as JSON. What JSON would spoil is written as a mark, which is a string that starts with NUL, and the
// bytes of typed arrays follow the text. A message with marks starts with a NUL too, and the length of its text.

import type { TypedArray } from '../data/dtype.js';
import { allocating, kindNamed, kindOf } from '../data/typed-array.js';
import { CclError, invalid, reasonText } from '../errors.js';

/** The longest string that V8 can hold. The elements of typed arrays do not count towards it. */
const MOST_TEXT_BYTES = 2 ** 29 - 24;
const HEAD_BYTES = 5;

const MARK = '\0';
const [STRING, NUMBER, BIGINT, UNDEFINED, ARRAY, MAP, SET] = [...'snbuaMS'].map((letter) => MARK + letter);

const BOXES = /^(Number|String|Boolean|BigInt)$/;
const UNCARRIED =
  /^(RegExp|Error|Symbol|Promise|Weak(Map|Set|Ref)|(Shared)?ArrayBuffer|DataView)$|Iterator|Generator|\./;

const nameOf = (value: object) => Object.prototype.toString.call(value).slice('[object '.length, -1);

const isUncarried = (value: object, name: string) => {
  const BuiltIn: unknown = name === 'Object' ? undefined : Reflect.get(globalThis, name);
  return UNCARRIED.test(name) || (typeof BuiltIn === 'function' && value instanceof BuiltIn);
};

const tooLarge = (cause?: unknown) => {
  const limit = `its JSON text may have ${MOST_TEXT_BYTES} bytes, and be nested as deeply as the stack allows`;
  return new CclError('LIMIT', `the value is too large: ${limit}. Typed arrays do not count.`, { cause });
};

/** A part with this much text is remembered, since a value that repeats it may be small to hold and endless to walk. */
const LEAST_REMEMBERED_BYTES = 1024;

const isVoid = (item: unknown) => item === undefined || typeof item === 'function' || typeof item === 'symbol';

/** Where an item is in its holder. In a `Map`, keys and values are counted alternately. */
type Key = string | number;

function stepText(holder: object, key: Key): string {
  if (typeof key === 'string') return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  if (Array.isArray(holder)) return `[${key}]`;
  if (nameOf(holder) === 'Set') return `.values()[${key}]`;
  if (key % 2 === 0) return `.keys()[${key / 2}]`;
  const name = [...(holder as Map<unknown, unknown>).keys()][key >> 1];
  return typeof name === 'string' || typeof name === 'number'
    ? `.get(${JSON.stringify(name)})`
    : `.values()[${key >> 1}]`;
}

/** Turns a value into one that JSON can hold. */
class Marker {
  isMarked = false;
  readonly attachments: Uint8Array[] = [];
  attachedBytes = 0;
  private leastTextBytes = 0;
  /** The objects that lead to the present item, and where each holds the next. */
  private readonly holders: object[] = [];
  private readonly keys: Key[] = [];
  private readonly remembered = new Map<object, { readonly marked: unknown; readonly bytes: number }>();

  /** `name` is what errors call the whole value. */
  constructor(readonly name: string) {}

  marked(given: unknown, key: Key): unknown {
    if (typeof given !== 'object' || given === null) return this.primitive(given);
    this.keys[this.holders.length] = key;
    const kind = kindOf(given);
    // A Buffer's own toJSON would make a list of its bytes.
    if (kind)
      return this.attach(given as TypedArray, kind.name === 'Uint8Array' && 'toJSON' in given ? 'Buffer' : kind.name);
    const { toJSON } = given as { toJSON?: unknown };
    const value: unknown = typeof toJSON === 'function' ? toJSON.call(given, `${key}`) : given;
    if (typeof value !== 'object' || value === null) return this.primitive(value);
    if (value !== given && kindOf(value)) return this.marked(value, key);
    const [known, before] = [this.remembered.get(value), this.leastTextBytes];
    this.count(known?.bytes ?? 2);
    if (known) return known.marked;
    if (this.holders.includes(value))
      throw new CclError('INVALID_ARGUMENT', `${this.path()} must not be inside itself`);
    const marked = this.object(value);
    const bytes = this.leastTextBytes - before;
    if (bytes >= LEAST_REMEMBERED_BYTES) this.remembered.set(value, { marked, bytes });
    return marked;
  }

  private primitive(value: unknown): unknown {
    if (typeof value === 'number' && Object.is(value, -0)) return this.mark(`${NUMBER}-0`);
    if (typeof value === 'number') return Number.isFinite(value) ? value : this.mark(NUMBER + value);
    if (typeof value === 'bigint') return this.mark(BIGINT + value);
    if (typeof value !== 'string') return typeof value === 'function' ? undefined : value;
    this.count(value.length);
    return value.startsWith(MARK) ? this.mark(STRING + value) : value;
  }

  private object(value: object): unknown {
    const name = Array.isArray(value) ? 'Array' : nameOf(value);
    if (BOXES.test(name)) return this.primitive(value.valueOf());
    const isCollection = name === 'Map' || name === 'Set';
    if (!isCollection && !Array.isArray(value) && isUncarried(value, name))
      throw invalid(this.path(), 'JSON, a number, a bigint, a Map, a Set or a typed array', value);
    this.holders.push(value);
    const marked = Array.isArray(value)
      ? this.list(value)
      : isCollection
        ? this.collection(value as Set<unknown>, name)
        : this.fields(value);
    this.holders.pop();
    return marked;
  }

  /** It is copied only if an item changes. */
  private list(items: readonly unknown[]): readonly unknown[] {
    this.count(2 * items.length);
    let copy = 'toJSON' in items ? [...items] : undefined;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      const marked = this.marked(item, index);
      if (marked === item) continue;
      copy ??= [...items];
      copy[index] = marked;
    }
    return copy ?? items;
  }

  private collection(collection: Iterable<unknown>, name: 'Map' | 'Set'): unknown[] {
    const items = name === 'Map' ? [...collection].flat() : [...collection];
    this.count(2 * items.length);
    const marked = items.map((item, index) => (isVoid(item) ? UNDEFINED : this.marked(item, index)));
    return [this.mark(name === 'Map' ? MAP : SET), ...marked];
  }

  private fields(value: object): object {
    const copy: Record<string, unknown> = { ...value };
    for (const key of Object.keys(copy)) {
      this.count(key.length);
      copy[key] = this.marked(copy[key], key);
    }
    return copy;
  }

  private attach({ buffer, byteOffset, byteLength }: TypedArray, name: string): string {
    this.attachments.push(new Uint8Array(buffer, byteOffset, byteLength));
    this.attachedBytes += byteLength;
    return this.mark(`${ARRAY}${name} ${this.attachedBytes - byteLength} ${byteLength}`);
  }

  private mark(text: string): string {
    this.isMarked = true;
    return text;
  }

  private count(bytes: number): void {
    this.leastTextBytes += bytes;
    if (this.leastTextBytes > MOST_TEXT_BYTES) throw tooLarge();
  }

  /** Such as `value.layers[2].get("bias")`. */
  private path(): string {
    return `${this.name}${this.holders.map((holder, depth) => stepText(holder, this.keys[depth + 1])).join('')}`;
  }
}

function textOf(value: unknown, marker: Marker): Uint8Array {
  let text: string | undefined;
  try {
    text = JSON.stringify(marker.marked(value, ''));
  } catch (cause) {
    if (cause instanceof CclError) throw cause;
    if (/^(Invalid string length|Maximum call stack)/.test(reasonText(cause))) throw tooLarge(cause);
    throw new CclError('INVALID_ARGUMENT', `${marker.name} must be a JSON value: ${reasonText(cause)}`, { cause });
  }
  if (text === undefined) throw invalid(marker.name, 'a JSON value', value);
  const bytes = new TextEncoder().encode(text);
  if (bytes.length > MOST_TEXT_BYTES) throw tooLarge();
  return bytes;
}

/** It throws `INVALID_ARGUMENT` with the path of what cannot be carried, or `LIMIT`. */
export function encodeObject(value: unknown, name = 'value'): Uint8Array {
  const marker = new Marker(name);
  const text = textOf(value, marker);
  if (!marker.isMarked) return text;
  const length = HEAD_BYTES + text.length + marker.attachedBytes;
  const bytes = allocating(length, () => new Uint8Array(length));
  new DataView(bytes.buffer).setUint32(1, text.length, true);
  let offset = HEAD_BYTES;
  for (const part of [text, ...marker.attachments]) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

const parse = (text: Uint8Array): unknown => JSON.parse(new TextDecoder().decode(text));

export function decodeObject(bytes: Uint8Array): unknown {
  if (bytes[0] !== 0) return parse(bytes);
  const end = HEAD_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(1, true);
  return unmarked(parse(bytes.subarray(HEAD_BYTES, end)), bytes.subarray(end));
}

function valueMarked(mark: string, attached: Uint8Array): unknown {
  const [type, text] = [mark.slice(0, 2), mark.slice(2)];
  if (type === STRING) return text;
  if (type === NUMBER) return Number(text);
  if (type === BIGINT) return BigInt(text);
  if (type === UNDEFINED) return undefined;
  const [name, start, length] = text.split(' ');
  const BuiltIn = kindNamed(name === 'Buffer' ? 'Uint8Array' : name)?.BuiltIn;
  if (!BuiltIn) throw new CclError('UNAVAILABLE', `this runtime has no ${name}`);
  const { buffer } = new Uint8Array(attached.subarray(Number(start), Number(start) + Number(length)));
  const { Buffer } = globalThis as { Buffer?: { from(buffer: ArrayBuffer): Uint8Array } };
  if (name === 'Buffer' && Buffer) return Buffer.from(buffer);
  return new BuiltIn(buffer, 0, buffer.byteLength / BuiltIn.BYTES_PER_ELEMENT);
}

/** It does not recurse, so whatever could be written can be read. */
function unmarked(parsed: unknown, attached: Uint8Array): unknown {
  const unfilled: [written: object, made: object][] = [];
  const revive = (value: unknown): unknown => {
    if (typeof value === 'string') return value.startsWith(MARK) ? valueMarked(value, attached) : value;
    if (typeof value !== 'object' || value === null) return value;
    const head: unknown = Array.isArray(value) && value[0];
    const made = head === MAP ? new Map() : head === SET ? new Set() : value;
    unfilled.push([value, made]);
    return made;
  };
  const whole = revive(parsed);
  for (const [written, made] of unfilled) {
    const [items, fields] = [written as unknown[], written as Record<string, unknown>];
    if (made instanceof Map)
      for (let at = 1; at < items.length; at += 2) made.set(revive(items[at]), revive(items[at + 1]));
    else if (made instanceof Set) for (let at = 1; at < items.length; at++) made.add(revive(items[at]));
    else
      for (const key of Array.isArray(written) ? items.keys() : Object.keys(written)) fields[key] = revive(fields[key]);
  }
  return whole;
}
