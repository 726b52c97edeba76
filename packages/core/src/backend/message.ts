import type { Descriptor } from '../call/descriptor.js';
import type { DType } from '../data/dtype.js';
import type { Failure } from './endpoint.js';

/** Elements on their way to one rank. Without `data` it is an offer, and a plan moves them once it is accepted. */
export interface Parcel {
  readonly id: number;
  readonly dtype: DType;
  readonly count: number;
  readonly data?: Uint8Array | undefined;
}

/** The fields of each type of message. */
export interface Messages {
  /** A point-to-point send. `shape` marks one from `sendArray`. */
  send: Parcel & { readonly tag: number; readonly shape?: readonly number[] | undefined };
  /** The receiver of an offer has started its plan. */
  accept: { readonly id: number };
  /** The receiver has matched small sends, so this many more bytes may be sent ahead. */
  allowance: { readonly bytes: number };
  /** Opens a call with uneven counts. Without `data`, the blocks are deferred to a plan. */
  counts: {
    /** The low 32 bits of the number. */
    readonly call: number;
    readonly fingerprint: bigint;
    readonly dtype: DType;
    readonly counts: readonly number[];
    readonly data?: Uint8Array | undefined;
  };
  put: Parcel & { readonly window: number; readonly offset: number; readonly request: number };
  /** A put has landed. */
  landed: { readonly request: number };
  get: { readonly window: number; readonly offset: number; readonly count: number; readonly request: number };
  /** The answer to a get. */
  got: Parcel & { readonly request: number };
  signal: { readonly window: number };
  /** The sender is making the subgroup `ranks`, and will know it as context `joined`. */
  join: { readonly ranks: readonly number[]; readonly joined: number };
  /** Asks what the receiver's collective of this number is. */
  ask: { readonly call: number };
  /**
   * The sender has issued `issued` collectives, of which `pending` have not settled. The descriptor is of `call` if that
   * is among them, and otherwise of the last.
   */
  answer: {
    readonly call: number;
    readonly issued: number;
    readonly pending: number;
    readonly descriptor?: Descriptor | undefined;
  };
  /**
   * The sender makes no more calls. It issued `issued` collectives, refused all from number `accepted` on, and matched
   * `matched` of the receiver's sends.
   */
  goodbye: { readonly issued: number; readonly accepted: number; readonly matched: number };
  /** Answers a goodbye: nothing here needs its sender any more. */
  dismiss: Record<never, never>;
  /** The sender's last message on this communicator. */
  left: Record<never, never>;
  revoke: Failure;
}

export type MessageType = keyof Messages;

export type MessageBody = { [T in MessageType]: { readonly type: T } & Messages[T] }[MessageType];

/** Plain data between two ranks' cores. `context` is the number by which the receiver knows the communicator. */
export type Message = MessageBody & { readonly context: number };
