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

/** A mark on its way through `JSON.stringify`, where it must not be taken for a string of the user's. */
class Mark {
  constructor(readonly text: string) {}
}

/** A `Buffer` on the same way, where its `toJSON` must not make a list of its bytes. */
class Shield {
  constructor(readonly bytes: Uint8Array) {}
}

const isBuffer = (item: unknown): item is Uint8Array => item instanceof Uint8Array && 'toJSON' in item;
const shield = (item: unknown) => (isBuffer(item) ? new Shield(item) : item);

function withShields(holder: object): object {
  if (Array.isArray(holder)) return holder.some(isBuffer) ? holder.map(shield) : holder;
  if (!Object.values(holder).some(isBuffer)) return holder;
  return Object.fromEntries(Object.entries(holder).map(([key, item]) => [key, shield(item)]));
}

const BOXES = /^(Number|String|Boolean|BigInt)$/;
const UNCARRIED =
  /^(RegExp|Error|Symbol|Promise|Weak(Map|Set|Ref)|(Shared)?ArrayBuffer|DataView)$|Iterator|Generator|\./;

const isUncarried = (value: object, name: string) => {
  const BuiltIn: unknown = name === 'Object' ? undefined : Reflect.get(globalThis, name);
  return UNCARRIED.test(name) || (typeof BuiltIn === 'function' && value instanceof BuiltIn);
};

const markIfVoid = (item: unknown) =>
  item === undefined || typeof item === 'function' || typeof item === 'symbol' ? new Mark(UNDEFINED) : item;

const tooLarge = (cause?: unknown) => {
  const limit = `its JSON text may have ${MOST_TEXT_BYTES} bytes, and be nested as deeply as JSON.stringify allows`;
  return new CclError('LIMIT', `the value is too large: ${limit}. Typed arrays do not count.`, { cause });
};

/** An object that is being written. `source` is what the user gave, and `holder` what stands for it. */
interface Level {
  readonly source: object;
  readonly holder: object;
  readonly key: string;
}

class Writer {
  isMarked = false;
  readonly attachments: Uint8Array[] = [];
  attachedBytes = 0;
  private leastTextBytes = 0;
  private readonly levels: Level[] = [];

  replace(holder: object, key: string, value: unknown): unknown {
    const { levels } = this;
    while (levels.length > 0 && levels[levels.length - 1].holder !== holder) levels.pop();
    if (typeof value !== 'object' || value === null) return this.primitive(value);
    if (value instanceof Mark) return this.mark(value.text);
    if (value instanceof Shield) return this.attach(value.bytes, 'Buffer');
    const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    const written = isPlain ? value : this.instance(value, key);
    if (typeof written !== 'object' || written === null) return written;
    this.count(Array.isArray(written) ? 2 * written.length : 2);
    const shielded = withShields(written);
    // JSON.stringify would not know a copy again.
    if (shielded !== value && levels.some(({ source }) => source === value))
      throw new CclError('INVALID_ARGUMENT', `${this.pathTo(key)} must not be inside itself`);
    levels.push({ source: value, holder: shielded, key });
    return shielded;
  }

  private primitive(value: unknown): unknown {
    if (typeof value === 'number' && Object.is(value, -0)) return this.mark(`${NUMBER}-0`);
    if (typeof value === 'number') return Number.isFinite(value) ? value : this.mark(NUMBER + value);
    if (typeof value === 'bigint') return this.mark(BIGINT + value);
    if (typeof value !== 'string') return value;
    this.count(value.length);
    return value.startsWith(MARK) ? this.mark(STRING + value) : value;
  }

  private instance(value: object, key: string): unknown {
    const kind = kindOf(value);
    if (kind) return this.attach(value as TypedArray, kind.name);
    const name = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (BOXES.test(name)) return this.primitive(value.valueOf());
    if (name !== 'Map' && name !== 'Set') {
      if (!isUncarried(value, name)) return value;
      throw invalid(this.pathTo(key), 'JSON, a number, a bigint, a Map, a Set or a typed array', value);
    }
    const items: unknown[] = [new Mark(name === 'Map' ? MAP : SET)];
    for (const item of value as Iterable<unknown[]>) items.push(...(name === 'Map' ? item : [item]).map(markIfVoid));
    return items;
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

  /** A value that repeats one part many times is small to hold, and would take long to write out. */
  private count(bytes: number): void {
    this.leastTextBytes += bytes;
    if (this.leastTextBytes > MOST_TEXT_BYTES) throw tooLarge();
  }

  /** Such as `value.layers[2].get("bias")`. */
  private pathTo(last: string): string {
    const steps = this.levels.map(({ source, holder }, depth) => {
      const key = this.levels[depth + 1]?.key ?? last;
      if (!Array.isArray(holder)) return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
      if (Array.isArray(source)) return `[${key}]`;
      const index = Number(key) - 1;
      if ((holder[0] as Mark).text === SET) return `.values()[${index}]`;
      if (index % 2 === 0) return `.keys()[${index / 2}]`;
      const name: unknown = holder[index];
      const isShown = typeof name === 'string' || typeof name === 'number';
      return isShown ? `.get(${JSON.stringify(name)})` : `.values()[${(index - 1) / 2}]`;
    });
    return `value${steps.join('')}`;
  }
}

function textOf(value: unknown, writer: Writer): Uint8Array {
  let text: string | undefined;
  try {
    text = JSON.stringify(shield(value), function (this: object, key, item) {
      return writer.replace(this, key, item);
    });
  } catch (cause) {
    if (cause instanceof CclError) throw cause;
    if (/^(Invalid string length|Maximum call stack)/.test(reasonText(cause))) throw tooLarge(cause);
    throw new CclError('INVALID_ARGUMENT', `value must be a JSON value: ${reasonText(cause)}`, { cause });
  }
  if (text === undefined) throw invalid('value', 'a JSON value', value);
  const bytes = new TextEncoder().encode(text);
  if (bytes.length > MOST_TEXT_BYTES) throw tooLarge();
  return bytes;
}

/** It throws `INVALID_ARGUMENT` with the path of what cannot be carried, or `LIMIT`. */
export function encodeObject(value: unknown): Uint8Array {
  const writer = new Writer();
  const text = textOf(value, writer);
  if (!writer.isMarked) return text;
  const length = HEAD_BYTES + text.length + writer.attachedBytes;
  const bytes = allocating(length, () => new Uint8Array(length));
  new DataView(bytes.buffer).setUint32(1, text.length, true);
  let offset = HEAD_BYTES;
  for (const part of [text, ...writer.attachments]) {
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
