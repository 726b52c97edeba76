import type { Algorithm } from '../algorithms/algorithm.js';
import { MAX_LABEL_BYTES } from '../backend/descriptor.js';
import type { Data, DeviceBuffer } from '../data/buffer.js';
import type { Op } from '../data/custom-op.js';
import type { DType } from '../data/dtype.js';
import type { ReduceOp } from '../data/reduction.js';
import { checkChoice, checkTimeout } from '../data/scalars.js';
import { CclError, invalid } from '../errors.js';

/** When a call may start, and what ends it early. */
export interface Limits {
  /** Counted from when the call is issued. `Infinity` is allowed. The default is the backend's. */
  readonly timeoutMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** A `cudaStream_t` whose work so far makes the call's data. Backends with no streams ignore it. */
  readonly stream?: bigint | undefined;
  /**
   * With `stream`, lets the call resolve once its work, and that stream's wait for it, have been enqueued. A failure
   * after that is reported by a later call, or by `close`. A `barrier` waits for such calls to finish.
   */
  readonly settle?: 'enqueued' | undefined;
}

/** The options of every collective. */
export interface CallOptions extends Limits {
  /** The default, `'auto'`, picks by size and topology, and never changes the result's bits. */
  readonly algorithm?: Algorithm | 'auto' | undefined;
  /** A name of at most 191 bytes, compared between ranks and shown in errors. */
  readonly label?: string | undefined;
}

/** The options of every collective that has data. */
export interface DataOptions<O extends Data = Data> extends CallOptions {
  /** What the array holds, where its class does not say. */
  readonly dtype?: DType | undefined;
  /** Where the result goes. Without it the call works in place or allocates. */
  readonly output?: O | undefined;
}

export interface OpOption<T extends DType = DType> {
  /** The default is `'sum'`. */
  readonly op?: ReduceOp | Op<T> | undefined;
}

/** What holds the option `indices`. */
export type IndexData = Int32Array | Uint32Array | BigInt64Array | BigUint64Array | DeviceBuffer<IndexType>;

export interface IndicesOption<I> {
  readonly op: 'min' | 'max';
  /**
   * As long as the data, and always in place. Each element gets the index that came with the winning value. Of equal
   * values, or of NaNs, the lowest index wins.
   */
  readonly indices: I;
}

export interface ExclusiveOption {
  /** Leaves out the rank's own data. Rank 0 then gets the op's identity. */
  readonly exclusive?: boolean | undefined;
}

export interface NameOption {
  /** What errors and traces call the new communicator, in at most 191 bytes. */
  readonly name?: string | undefined;
}

export const INDEX_TYPES = ['i32', 'u32', 'i64', 'u64'] as const;

export type IndexType = (typeof INDEX_TYPES)[number];

export interface RootOption {
  /** The default is 0. */
  readonly root?: number | undefined;
}

/** Blocks of `count` elements start `stride` apart, and the gaps are untouched. */
export interface StrideOptions {
  readonly count?: number | undefined;
  readonly stride?: number | undefined;
}

export interface RowOption {
  /** Makes counts and offsets stand for rows of this many elements. */
  readonly rowLength?: number | undefined;
}

/** One number for each rank. */
export type Counts = ArrayLike<number>;

export interface AllToAllVOptions extends RowOption {
  readonly sendCounts: Counts;
  /** Learned if left out, and otherwise checked. */
  readonly recvCounts?: Counts | undefined;
  /** Without offsets, blocks are packed in rank order. */
  readonly sendOffsets?: Counts | undefined;
  readonly recvOffsets?: Counts | undefined;
}

/** Options as they arrive from a caller: nothing about them is known yet. */
export type Unchecked = Readonly<Record<string, unknown>>;

const NO_OPTIONS: Unchecked = {};
const LIMITS = ['timeoutMs', 'signal', 'stream', 'settle'];
const COLLECTIVE = ['op', 'output', 'root', 'dtype', 'algorithm', 'label', ...LIMITS];

/** The names of a call's options: those that it shares with its kind, and its own. */
export const limitsAnd = (...own: string[]): readonly string[] => [...own, ...LIMITS];
export const collectiveAnd = (...own: string[]): readonly string[] => [...own, ...COLLECTIVE];

/** Refuses a misspelt or misplaced option. It reads none of the known ones, so that its caller can read each once. */
export function checkNames(options: unknown, names: readonly string[]): Unchecked {
  if (options === undefined) return NO_OPTIONS;
  if (typeof options !== 'object' || options === null || Array.isArray(options) || ArrayBuffer.isView(options)) {
    throw invalid('options', 'an object', options);
  }
  for (const name in options) {
    // The runtime's own search costs more to enter than this takes.
    let index = 0;
    while (index < names.length && names[index] !== name) index++;
    if (index === names.length) checkUnset(options as Unchecked, name, names);
  }
  return options as Unchecked;
}

function checkUnset(options: Unchecked, name: string, names: readonly string[]): void {
  if (options[name] === undefined) return;
  throw new CclError('INVALID_ARGUMENT', `unknown option ${JSON.stringify(name)}; the options are ${names.join(', ')}`);
}

/** Checks the options' names and copies them, inherited ones and getters included, so that they cannot change later. */
export function readOptions(options: unknown, names: readonly string[]): Unchecked {
  const given = checkNames(options, names);
  const copy: Record<string, unknown> = {};
  for (const name of names) {
    const value = given[name];
    if (value !== undefined) copy[name] = value;
  }
  return copy;
}

const copyOfCommon = ({ output, op, dtype, root, algorithm, label, timeoutMs, signal, stream, settle }: Unchecked) => ({
  output,
  op,
  dtype,
  root,
  algorithm,
  label,
  timeoutMs,
  signal,
  stream,
  settle,
});

/** The options that all collectives with data have. */
export type CommonOptions = Readonly<ReturnType<typeof copyOfCommon>>;

const NO_COMMON_OPTIONS = copyOfCommon(NO_OPTIONS);

/** Copies those options. Naming each takes a few instructions, where a loop would be a third of a small call. */
export const readCommon = (options: Unchecked): CommonOptions =>
  options === NO_OPTIONS ? NO_COMMON_OPTIONS : copyOfCommon(options);

export const NO_LIMITS: Limits = { timeoutMs: undefined, signal: undefined, stream: undefined, settle: undefined };

export function checkLimits({ timeoutMs, signal, stream, settle }: Unchecked): Limits {
  if (timeoutMs === undefined && signal === undefined && stream === undefined && settle === undefined) return NO_LIMITS;
  return limitsOf(timeoutMs, signal, stream, settle);
}

function limitsOf(timeoutMs: unknown, signal: unknown, stream: unknown, settle: unknown): Limits {
  if (settle !== undefined && settle !== 'enqueued') throw invalid('settle', "'enqueued', or left out", settle);
  if (settle !== undefined && stream === undefined)
    throw new CclError('INVALID_ARGUMENT', "settle: 'enqueued' needs a stream, which then waits for the call");
  if (stream !== undefined && (typeof stream !== 'bigint' || stream !== BigInt.asUintN(64, stream))) {
    throw invalid('stream', 'a cudaStream_t as a bigint', stream);
  }
  if (signal !== undefined && typeof (signal as AbortSignal | null)?.addEventListener !== 'function') {
    throw invalid('signal', 'an AbortSignal', signal);
  }
  return {
    timeoutMs: timeoutMs === undefined ? undefined : checkTimeout(timeoutMs),
    signal: signal as AbortSignal | undefined,
    stream,
    settle,
  };
}

/** Checks the options of a call that takes only limits. */
export function readLimits(options: unknown): Limits {
  return options === undefined ? NO_LIMITS : checkLimits(checkNames(options, LIMITS));
}

/** Off unless it is given. */
export const checkFlag = (name: string, value: unknown = false): boolean => checkChoice(name, value, [true, false]);

export function checkName(name: unknown): string {
  if (name === undefined || name === '') throw invalid('name', 'a string that is not empty', name);
  return checkLabel(name, 'name') as string;
}

export function checkLabel(label: unknown, option = 'label'): string | undefined {
  if (label === undefined) return undefined;
  if (typeof label === 'string' && label.length <= MAX_LABEL_BYTES) {
    if (/^[ -~]*$/.test(label)) return label;
    // The round trip makes a lone surrogate the replacement character that peers would be shown.
    const bytes = new TextEncoder().encode(label);
    if (bytes.length <= MAX_LABEL_BYTES) return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  }
  throw invalid(option, `a string of at most ${MAX_LABEL_BYTES} bytes`, label);
}
