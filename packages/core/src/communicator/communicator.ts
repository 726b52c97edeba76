import type { CallRecord } from '../backend/call-event.js';
import type { Info } from '../backend/endpoint.js';
import type {
  AllToAllVOptions,
  CallOptions,
  Counts,
  DataOptions,
  ExclusiveOption,
  IndexData,
  IndicesOption,
  Limits,
  NameOption,
  OpOption,
  RootOption,
  RowOption,
  StrideOptions,
} from '../call/options.js';
import type { CountedResult, IndexedResult, Prepared, Result } from '../call/results.js';
import type {
  BatchItem,
  Delivery,
  Destination,
  Probed,
  Received,
  ReceivedArray,
  ReceivedObject,
  RecvOptions,
  SendOptions,
  Source,
} from '../call/transfer.js';
import type { Data, Device } from '../data/buffer.js';
import type { DTypeOf } from '../data/custom-op.js';
import type { DType } from '../data/dtype.js';
import type { ShapedArray } from '../data/shaped-array.js';
import type { GrowOptions } from '../failure/admission.js';
import type { Window } from '../rma/window.js';

/** The options of each collective whose sizes every rank knows, beside {@link DataOptions}. */
interface FixedOptions<T extends DType> {
  allReduce: OpOption<T>;
  reduce: OpOption<T> & RootOption;
  scan: OpOption<T> & ExclusiveOption;
  broadcast: RootOption;
  allGather: StrideOptions;
  reduceScatter: OpOption<T> & StrideOptions;
  gather: RootOption;
  scatter: RootOption;
  allToAll: StrideOptions;
  allToAllVC: RowOption & { readonly matrix: ArrayLike<Counts> | Counts };
  reduceScatterV: OpOption<T> & RowOption & { readonly counts: Counts };
  barrier: unknown;
}

type FixedName = keyof FixedOptions<DType>;
type Options<N extends FixedName, X extends Data, O extends Data> = DataOptions<O> & FixedOptions<DTypeOf<X>>[N];
type ListOptions<N extends FixedName, X extends Data, O extends Data> = Omit<Options<N, X, O>, 'output'> & {
  readonly output?: readonly O[] | undefined;
};
type IndexedOptions<N extends FixedName, O extends Data, I> = DataOptions<O> &
  IndicesOption<I> &
  (N extends 'reduce' ? RootOption : unknown);
type CountsOptions<O extends Data> = DataOptions<O> &
  RowOption & {
    readonly counts?: Counts | undefined;
    /** Where each rank's block lies in the whole. The gaps are untouched. Without them, blocks are packed. */
    readonly offsets?: Counts | undefined;
  };
/** A receive that has to have a peer. */
type Expecting = Source & Limits & { readonly from: number | 'any' };
type BatchResult = ((Received & Delivery) | undefined)[];

/**
 * One rank's connection to a group of N ranks. Every rank issues the same collectives in the same order, and need not
 * await one before it issues the next. What a call writes belongs to it until it settles.
 *
 * @example
 * ```ts
 * await run(simulator({ ranks: 4 }), async (comm) => {
 *   const gradient = Float32Array.of(comm.rank, 1);
 *   await comm.allReduce(gradient, { op: 'avg' }); // [1.5, 1] on every rank
 * });
 * ```
 */
export interface Communicator<D extends Device = Device> extends AsyncDisposable {
  readonly rank: number;
  readonly size: number;
  /** It is `'world'` at first. One that `split` or `subgroup` gives no name has its parent's. */
  readonly name: string;
  /** This rank's index among the job's ranks on its host. */
  readonly localRank: number;
  /** Each member's rank at start-up. A newcomer has one that no other rank of the job has had. */
  readonly worldRanks: readonly number[];
  /** Whether this is the communicator on which a newcomer's program starts. */
  readonly joined: boolean;
  readonly device: D;
  readonly info: Info;

  /** All-reduces a list of buffers of one dtype as one call. Each gets the bits that a call of its own would give it. */
  allReduce<X extends Data, O extends Data = X>(
    data: readonly X[],
    options?: ListOptions<'allReduce', X, O>,
  ): Promise<Result<O[]>>;
  /** Finds the least or greatest of each element, and the index that came with it. */
  allReduce<X extends Data, I extends IndexData, O extends Data = X>(
    data: X,
    options: IndexedOptions<'allReduce', O, I>,
  ): Promise<IndexedResult<O, I>>;
  /** Combines all ranks' data and gives every rank the result, in place unless `output` is given. */
  allReduce<X extends Data, O extends Data = X>(data: X, options?: Options<'allReduce', X, O>): Promise<Result<O>>;
  /** Like `allReduce` with `indices`, but only the root's buffers are written. */
  reduce<X extends Data, I extends IndexData, O extends Data = X>(
    data: X,
    options: IndexedOptions<'reduce', O, I>,
  ): Promise<IndexedResult<O, I>>;
  /** Like `allReduce`, but only the root gets the result. Other ranks' data is untouched. */
  reduce<X extends Data, O extends Data = X>(data: X, options?: Options<'reduce', X, O>): Promise<Result<O>>;
  /** Gives rank r the bits that an all-reduce among ranks 0 to r would, in place unless `output` is given. */
  scan<X extends Data, O extends Data = X>(data: X, options?: Options<'scan', X, O>): Promise<Result<O>>;
  /** Broadcasts a list of buffers, whose dtypes may differ, as one call. */
  broadcast<L extends readonly Data[], O extends readonly Data[] = L>(
    data: readonly [...L],
    options?: Omit<Options<'broadcast', Data, Data>, 'output'> & { readonly output?: readonly [...O] | undefined },
  ): Promise<Result<[...O]>>;
  /** Copies the root's data to every rank, in place. */
  broadcast<X extends Data, O extends Data = X>(data: X, options?: Options<'broadcast', X, O>): Promise<Result<O>>;
  /** Gives every rank all ranks' n elements, in rank order. */
  allGather<X extends Data, O extends Data = X>(data: X, options?: Options<'allGather', X, O>): Promise<Result<O>>;
  /** Combines all ranks' N·n elements, and gives rank r block r of the result. */
  reduceScatter<X extends Data, O extends Data = X>(
    data: X,
    options?: Options<'reduceScatter', X, O>,
  ): Promise<Result<O>>;
  /** Gives the root all ranks' n elements, in rank order. The others' output is empty. */
  gather<X extends Data, O extends Data = X>(data: X, options?: Options<'gather', X, O>): Promise<Result<O>>;
  /** Gives rank r block r of the root's N·n elements. The others pass `undefined` and an `output`. */
  scatter<X extends Data, O extends Data = X>(
    data: X | undefined,
    options?: Options<'scatter', X, O>,
  ): Promise<Result<O>>;
  /** Sends block r of N·n elements to rank r. Block r of the output, which may be `data`, comes from rank r. */
  allToAll<X extends Data, O extends Data = X>(data: X, options?: Options<'allToAll', X, O>): Promise<Result<O>>;
  /** An all-to-all with a count for each rank. Receivers learn their counts. A given `output` is capacity. */
  allToAllV<X extends Data, O extends Data = X>(
    data: X,
    options: DataOptions<O> & AllToAllVOptions,
  ): Promise<CountedResult<O>>;
  /** An all-to-all-v in which every rank passes the same N×N counts, with a row for each sender. */
  allToAllVC<X extends Data, O extends Data = X>(
    data: X,
    options: Options<'allToAllVC', X, O>,
  ): Promise<CountedResult<O>>;
  /** An all-gather of different lengths, which are learned, or checked against `counts`. */
  allGatherV<X extends Data, O extends Data = X>(data: X, options?: CountsOptions<O>): Promise<CountedResult<O>>;
  /** A gather of different lengths, which are learned, or checked against `counts`. */
  gatherV<X extends Data, O extends Data = X>(
    data: X,
    options?: CountsOptions<O> & RootOption,
  ): Promise<CountedResult<O>>;
  /** A scatter of the root's `counts`. The others pass `undefined`, and an `output` or a `dtype`. */
  scatterV<X extends Data, O extends Data = X>(
    data: X | undefined,
    options: CountsOptions<O> & RootOption,
  ): Promise<CountedResult<O>>;
  /** A reduce-scatter in which rank r gets `counts[r]` elements. */
  reduceScatterV<X extends Data, O extends Data = X>(
    data: X,
    options: Options<'reduceScatterV', X, O>,
  ): Promise<CountedResult<O>>;
  /** Resolves once every rank has issued it. */
  barrier(options?: CallOptions): Promise<Result>;

  /** Checks a batch once, to be started many times on the same buffers. */
  prepare(call: 'batch', items: readonly BatchItem[], limits?: Limits): Prepared<BatchResult>;
  /** The same for a call on a list of buffers. */
  prepare<N extends 'allReduce' | 'broadcast', X extends Data, O extends Data = X>(
    call: N,
    data: readonly X[],
    options?: ListOptions<N, X, O>,
  ): Prepared<Result<O[]>>;
  /** The same for a reduction with `indices`. */
  prepare<N extends 'allReduce' | 'reduce', X extends Data, I extends IndexData, O extends Data = X>(
    call: N,
    data: X,
    options: IndexedOptions<N, O, I>,
  ): Prepared<IndexedResult<O, I>>;
  /** Checks and binds a collective once, to be started many times on the same buffers. It throws if one is wrong. */
  prepare<N extends FixedName, X extends Data, O extends Data = X>(
    call: N,
    data?: X,
    options?: Options<N, X, O>,
  ): Prepared<N extends 'allToAllVC' | 'reduceScatterV' ? CountedResult<O> : Result<O>>;

  /** Sends to the receive with the same peer and tag, in order. It may wait until that is posted. */
  send(data: Data, options: SendOptions): Promise<void>;
  /** Receives a send of the same dtype and length or, with `partial`, a shorter one. */
  recv<X extends Data>(data: X, options: RecvOptions): Promise<Received<X> & Delivery>;
  /** Waits for a message that such a receive would match, and says what it is without taking it. */
  probe(options: Expecting): Promise<Probed>;
  /** Posts sends and receives all at once, so that their order cannot deadlock. A send's result is undefined. */
  batch(items: readonly BatchItem[], limits?: Limits): Promise<BatchResult>;
  /** Sends an array whose dtype and shape the receiver learns. */
  sendArray(array: ShapedArray<Data>, options: Destination & Limits): Promise<void>;
  /** Receives from `sendArray` into a new typed array. */
  recvArray(options: Expecting): Promise<ReceivedArray & Delivery>;
  /** Sends a copy of a value, which is as for `broadcastObject`. The value may change as soon as this returns. */
  sendObject(value: unknown, options: Destination & Limits): Promise<void>;
  /** Receives from `sendObject`. */
  recvObject<T = unknown>(options: Expecting): Promise<ReceivedObject<T>>;
  /** Gives every rank the root's array. The others pass `undefined`. */
  broadcastArray(array: ShapedArray | undefined, options?: CallOptions & RootOption): Promise<ReceivedArray>;
  /**
   * Gives every rank a copy of the root's value. That is JSON, in which any number, bigint, `Map`, `Set` or typed array
   * arrives as it was sent.
   */
  broadcastObject<T>(value: T | undefined, options?: CallOptions & RootOption): Promise<T>;
  /** Gives every rank copies of all ranks' values, in rank order. They are as for `broadcastObject`. */
  allGatherObject<T>(value: T, options?: CallOptions): Promise<T[]>;
  /** Like `allGatherObject`, but only the root gets the list, and the others undefined. */
  gatherObject<T>(value: T, options?: CallOptions & RootOption): Promise<T[] | undefined>;
  /** Gives rank r a copy of the root's `values[r]`. The others pass `undefined`. */
  scatterObject<T>(values: readonly T[] | undefined, options?: CallOptions & RootOption): Promise<T>;

  /** Collective. Opens each rank's buffer to one-sided access. Lengths may differ. */
  window(buffer: Data, options?: Limits & { readonly dtype?: DType | undefined }): Promise<Window>;
  /** Collective. Ranks of one `color` get a communicator, ordered by `key` and then rank. */
  split(options: Limits & NameOption & { readonly color: number; readonly key?: number }): Promise<Communicator<D>>;
  /** A rank whose `color` is `null` takes part, and gets null. */
  split(
    options: Limits & NameOption & { readonly color: number | null; readonly key?: number },
  ): Promise<Communicator<D> | null>;
  /** A communicator of `ranks`, in that order. Only they call it. */
  subgroup(ranks: ArrayLike<number>, options?: Limits & NameOption): Promise<Communicator<D>>;

  /**
   * Collective, and works after a failure and through further deaths. Gives every survivor the same AND of their flags.
   * Ranks that are silent at the deadline are left out, as by `shrink`.
   *
   * @example
   * ```ts
   * const summed = await comm.allReduce(gradient).then(() => true, () => false);
   * if (await comm.agree(summed)) apply(gradient);
   * else comm = await comm.shrink();
   * ```
   */
  agree(flag: boolean, limits?: Limits): Promise<boolean>;
  /**
   * Collective, and works after a failure and through further deaths. Gives the survivors a new communicator, in their
   * old order, which outlives this one. Ranks that are silent at the deadline are left out and get `PEER_LOST`, but only
   * by a majority of those not known to have exited. A minority gets `TIMEOUT`.
   */
  shrink(limits?: Limits): Promise<Communicator<D>>;
  /**
   * Collective, on a healthy communicator of the whole job. Admits the newcomers that are waiting, and gives a
   * communicator of the members, in their old order, and then those. This one is closed, with all that derive from it, and
   * `device` and its buffers live on. With nobody to admit it gives this one, at the cost of a small broadcast.
   *
   * @example
   * ```ts
   * comm = await comm.grow({ size: 4, timeoutMs: 5000 }); // a newcomer calls run(tcp({ join: true }), program)
   * ```
   */
  grow(options?: GrowOptions): Promise<Communicator<D>>;
  /** This rank's last 256 calls on this communicator, oldest first. It works after a failure and after `close`. */
  history(): CallRecord[];

  /** Ends every pending and later call, on every rank, with `ABORTED`. Once `close` has ended, it does nothing. */
  abort(reason?: unknown): void;
  /**
   * Finishes pending sends and collectives, cancels unmatched receives, and closes derived communicators. It rejects
   * with a failure that this rank has not been told of. It may be called twice. A deadline or signal fails the job,
   * and the communicator is closed all the same.
   */
  close(limits?: Limits): Promise<void>;
}

/** Where ranks live. Pass one to `run`. */
export interface Backend<D extends Device = Device> {
  /** Starts the ranks that live in this process and gives their communicators in rank order. */
  open(): Promise<Communicator<D>[]>;
}
