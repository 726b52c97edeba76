import type { Data } from '../data/buffer.js';
import type { DType } from '../data/dtype.js';
import { checkInteger } from '../data/scalars.js';
import { checkHead, elementsIn, type ShapedArray } from '../data/shaped-array.js';
import { invalid } from '../errors.js';
import type { Limits } from './options.js';
import { checkLength } from './request.js';
import { type View, viewOf } from './view.js';

interface Typed {
  /** What the array holds, where its class does not say. */
  readonly dtype?: DType | undefined;
}

export interface Destination {
  /** An integer. The default is 0. */
  readonly tag?: number | undefined;
  /** A rank, which may be this one, or `null` to send nothing. */
  readonly to: number | null;
}

export interface Source {
  /** An integer, or `'any'` for the peer's earliest message. The default is 0. */
  readonly tag?: number | 'any' | undefined;
  /** A rank, which may be this one, `'any'`, or `null` to receive nothing. */
  readonly from: number | 'any' | null;
}

interface Capacity {
  /** Lets the message be shorter than the buffer, whose rest is then untouched. */
  readonly partial?: boolean | undefined;
}

export interface SendOptions extends Destination, Typed, Limits {}
export interface RecvOptions extends Source, Typed, Capacity, Limits {}

/** One transfer of a `batch`. */
export type BatchItem =
  (Destination & Typed & { readonly send: Data }) | (Source & Typed & Capacity & { readonly recv: Data });

/** What a window's `get` resolves to, and part of what a receive does. `from` is null only if it was asked to be. */
export interface Received<O = Data> {
  readonly output: O;
  readonly from: number | null;
}

/** An array, and the rank that it came from. */
export interface ReceivedArray extends ShapedArray {
  readonly from: number;
}

/** What every receive learns of its message. */
export interface Delivery {
  readonly tag: number;
  /** The elements that were sent. */
  readonly count: number;
}

/** What `probe` resolves to. */
export interface Probed extends Delivery {
  readonly from: number;
  readonly dtype: DType;
}

/** What `recvObject` resolves to. */
export interface ReceivedObject<T> {
  readonly value: T;
  readonly from: number;
  readonly tag: number;
}

/** Stands for `tag: 'any'`. */
export const ANY_TAG = Infinity;

/** Stands for `from: 'any'`. */
export const ANY = -1;

export function checkPeer(name: 'to' | 'from', value: unknown, size: number): number | null {
  if (value === null) return null;
  if (value === 'any' && name === 'from') return ANY;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < size) return value + 0;
  throw invalid(name, `a rank from 0 to ${size - 1}${name === 'from' ? `, 'any'` : ''} or null`, value);
}

export const checkTag = (tag: unknown = 0): number => checkInteger('tag', tag, Number.MIN_SAFE_INTEGER);

export function checkWantedTag(tag: unknown): number {
  if (typeof tag === 'string' && tag !== 'any') throw invalid('tag', "a safe integer or 'any'", tag);
  return tag === 'any' ? ANY_TAG : checkTag(tag);
}

export function checkShaped(array: unknown): { view: View; shape: number[] } {
  const { dtype, shape, data } = checkHead(array);
  const view = viewOf('data', data, dtype);
  checkLength('data', view, elementsIn(shape), `shape [${shape.join(', ')}]`);
  return { view, shape };
}
