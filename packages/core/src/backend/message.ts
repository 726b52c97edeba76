import type { DType } from '../data/dtype.js';
import type { Descriptor } from './descriptor.js';
import type { Failure } from './endpoint.js';

/** Elements on their way to one rank. Without `data` it is an offer, and a plan moves them once it is accepted. */
export interface Elements {
  readonly id: number;
  readonly dtype: DType;
  readonly count: number;
  readonly data?: Uint8Array | undefined;
}

interface Stance {
  readonly round: number;
  readonly flag: boolean;
  readonly excluded: readonly number[];
}

/** The fields of each type of message. */
export interface Messages {
  /** A point-to-point send. `shape` marks one from `sendArray`. */
  send: Elements & { readonly tag: number; readonly shape?: readonly number[] | undefined };
  /** A send from `sendObject`, whose elements are the bytes of the value. */
  object: Elements & { readonly tag: number };
  /** The receiver of an offer is starting its plan. */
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
  put: Elements & { readonly window: number; readonly offset: number; readonly request: number };
  /** A put has landed. */
  landed: { readonly request: number };
  get: { readonly window: number; readonly offset: number; readonly count: number; readonly request: number };
  /** The answer to a get. */
  got: Elements & { readonly request: number };
  signal: { readonly window: number };
  /** The sender is making the subgroup `ranks`, and will know it as context `joined`. */
  join: { readonly ranks: readonly number[]; readonly joined: number };
  /** Asks what the receiver's collective of this number is. */
  ask: { readonly call: number };
  /** The sender has issued `issued` collectives, of which `pending` have not settled. The descriptor is of `call`. */
  answer: {
    readonly call: number;
    readonly issued: number;
    readonly pending: number;
    readonly descriptor?: Descriptor | undefined;
    /** Where the program made that call, if that is known. */
    readonly site?: string | undefined;
  };
  /**
   * The sender makes no more calls. It issued `issued` collectives, refused all from number `accepted` on, and matched
   * `matched` of the receiver's sends. If it is `idle` it has no call pending, and this stands for its dismissal too.
   */
  goodbye: { readonly issued: number; readonly accepted: number; readonly matched: number; readonly idle: boolean };
  /** Answers a goodbye: nothing here needs its sender any more. */
  dismiss: Record<never, never>;
  /** The sender's last message on this communicator. */
  left: Record<never, never>;
  revoke: Failure;
  /** Asks what the receiver last called. */
  probe: { readonly request: number };
  /** The sender's last call, in words, whether it has any pending, and where its program is if that is known. */
  status: {
    readonly request: number;
    readonly text: string;
    readonly waiting: boolean;
    readonly site?: string | undefined;
  };
  /** Asks whom the receiver waits for. */
  trail: { readonly request: number };
  /** The start-up ranks that the sender's pending calls cannot do without. */
  needs: { readonly request: number; readonly ranks: readonly number[] };
  /**
   * Where the sender stands in a round of agreement. It is `complete` once every rank that is not excluded has been
   * heard. In a `shrink`, the sender will know the result as context `joined`.
   */
  position: Stance & { readonly complete: boolean; readonly joined?: number | undefined };
  /** How a round has ended. In a `shrink`, `contexts` has the `joined` of each rank that remains. */
  verdict: Stance & { readonly contexts: readonly number[] };
  /** The sender takes no part in any agreement from now on. */
  resign: Record<never, never>;
  /** The target has taken in this many more of the receiver's signals. */
  receipt: { readonly signals: number };
  /** The sender has sent this many envelopes, on all communicators. Its next goodbye, dismissal or leaving follows them. */
  fence: { readonly envelopes: number };
  /** Follows a failed rank's last tile on the data link, so that its leaving does too. */
  trailer: Record<never, never>;
  /**
   * Between backends that map each other's memory: asks the receiver to close what it knows as `id`. It `isUnread` if
   * a failed call had it, so that word of it may yet arrive.
   */
  unmap: { readonly id: number; readonly isUnread: boolean };
  /** Answers that. */
  unmapped: { readonly id: number };
  /** A call of the sender has stalled, and it asks what the receiver is doing. It concerns no communicator. */
  survey: { readonly request: number };
  /** Answers that, in JSON. The sender may be about to report the same stall, or have done so. */
  sighting: { readonly request: number; readonly claim: 'none' | 'rival' | 'reported'; readonly json: string };
  /** The members have admitted the receiver, to a communicator of these start-up ranks, which know it by these contexts. */
  welcome: { readonly members: readonly number[]; readonly contexts: readonly number[] };
  /** The sender's data link to the receiver has broken, and it asks for an answer. It concerns no communicator. */
  knock: Record<never, never>;
  /** Answers that. Any cause that the sender had to give has gone before. */
  present: Record<never, never>;
}

export type MessageType = keyof Messages;

export type MessageBody = { [T in MessageType]: { readonly type: T } & Messages[T] }[MessageType];

/** Plain data between two ranks' cores. `context` is the number by which the receiver knows the communicator. */
export type Message = MessageBody & { readonly context: number };
