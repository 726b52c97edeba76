import { type Allocations, freeingOnFailure } from '../call/allocations.js';
import { CallOutcome, rejected } from '../call/call-promise.js';
import { isLearned, type LearnedName } from '../call/learned.js';
import type { ListName } from '../call/list.js';
import {
  type CallOptions,
  type Counts,
  checkLimits,
  type ExclusiveOption,
  type IndexType,
  type IndicesOption,
  type Limits,
  limitsAnd,
  type OpOption,
  type RootOption,
  type RowOption,
  readOptions,
  type StrideOptions,
  type Unchecked,
} from '../call/options.js';
import { sum } from '../call/request.js';
import type { CountedResult, IndexedResult, Result, Stats } from '../call/results.js';
import { checkMatrix, type FixedName } from '../call/shared-counts.js';
import { checkOverlap, viewOf } from '../call/view.js';
import { readCloseLimits } from '../communicator/close-limits.js';
import type { Backend, Communicator } from '../communicator/communicator.js';
import { lifecycleOf } from '../communicator/lifecycle.js';
import type { Member } from '../communicator/member.js';
import { openBackend } from '../communicator/run.js';
import type { Device, DeviceBuffer } from '../data/buffer.js';
import { type ArrayOf, type DType, elementBytes } from '../data/dtype.js';
import { checkCounts, checkDType, checkInteger, checkList, checkRank } from '../data/scalars.js';
import { checkArray } from '../data/typed-array.js';
import { CclError, inCall, invalid } from '../errors.js';
import { crossCheckFixed, crossCheckLearned, crossCheckList, type RankArguments } from './cross-check.js';
import { type DistributedBuffer, Shards } from './distributed-buffer.js';

/** A row for each rank. */
type Matrix = ArrayLike<Counts>;
type Into<T extends DType, D extends Device> = CallOptions & { readonly output?: DistributedBuffer<T, D> | undefined };
type Wider<T extends DType> = T | (T extends 'f8e4m3' | 'f8e5m2' | 'f16' | 'bf16' ? 'f32' : never);
type Outcome<T extends DType, D extends Device> = Promise<Result<DistributedBuffer<T, D>>>;
type IntoList<T extends DType, D extends Device> = CallOptions & {
  readonly output?: readonly DistributedBuffer<T, D>[] | undefined;
};
type Listed<T extends DType, D extends Device> = Promise<Result<DistributedBuffer<T, D>[]>>;
type Indexed<T extends DType, I extends DType, D extends Device> = Promise<
  IndexedResult<DistributedBuffer<T, D>, DistributedBuffer<I, D>>
>;
type Placement = { readonly offsets?: Counts };
/** `counts[r]` is what rank r received from each rank. */
type Counted<T extends DType, D extends Device> = Promise<
  Result<DistributedBuffer<T, D>> & { readonly counts: readonly (readonly number[])[] }
>;

/** The options of which each rank gets its own row. */
const PER_RANK = ['sendCounts', 'recvCounts', 'sendOffsets', 'recvOffsets'];

/**
 * Drives all ranks of a backend from one caller. The calls are those of {@link Communicator}, on every rank's buffer at
 * once. `transferredBytes` is the total over the ranks, and `steps` the most that any took.
 *
 * @example
 * ```ts
 * const world = await InProcessCollective.open('f32', simulator({ ranks: 2 }));
 * const input = await world.upload([Float32Array.of(1), Float32Array.of(2)]);
 * const { output } = await world.allReduce(input);
 * await world.download(output); // [[3], [3]]
 * await world.close();
 * ```
 */
export class InProcessCollective<T extends DType, D extends Device> implements AsyncDisposable {
  readonly size: number;
  private closed = false;
  readonly devices: readonly D[];

  private constructor(
    readonly dtype: T,
    private readonly comms: readonly Communicator<D>[],
  ) {
    this.size = comms.length;
    this.devices = Object.freeze(comms.map(({ device }) => device));
  }

  /** Opens a backend whose ranks are all in this process. */
  static async open<T extends DType, D extends Device>(
    dtype: T,
    backend: Backend<D>,
  ): Promise<InProcessCollective<T, D>> {
    checkDType(dtype);
    const comms = await openBackend(backend);
    const world = new InProcessCollective(dtype, comms);
    if (comms.length === comms[0].size) return world;
    await world.close();
    throw new CclError(
      'INVALID_ARGUMENT',
      `backend must have all its ranks in this process, not ${comms.length} of ${comms[0].size}`,
    );
  }

  /** Zeroed buffers of one length, or of a length for each rank. `dtype` is for indices, or a small float's f32 output. */
  alloc(lengths: number | Counts): DistributedBuffer<T, D>;
  alloc<U extends Wider<T> | IndexType>(lengths: number | Counts, dtype: U): DistributedBuffer<U, D>;
  alloc(lengths: number | Counts, dtype: DType = this.dtype): DistributedBuffer<DType, D> {
    const each =
      typeof lengths === 'number'
        ? this.devices.map(() => checkInteger('length', lengths))
        : checkCounts('lengths', lengths, this.size);
    return freeingOnFailure((allocations) => new Shards(dtype, this.devices, this.allocate(dtype, each, allocations)));
  }

  /** Copies one array to each rank. */
  upload(arrays: readonly ArrayOf<T>[]): Promise<DistributedBuffer<T, D>>;
  /** The same for indices. */
  upload<I extends IndexType>(arrays: readonly ArrayOf<I>[], dtype: I): Promise<DistributedBuffer<I, D>>;
  async upload(arrays: readonly ArrayOf<DType>[], dtype: DType = this.dtype): Promise<DistributedBuffer<DType, D>> {
    const lengths = checkList('arrays', arrays, this.size).map((array, rank) =>
      checkArray(`arrays[${rank}]`, array, dtype),
    );
    return freeingOnFailure(async (allocations) => {
      const buffers = this.allocate(dtype, lengths, allocations);
      await Promise.all(buffers.map((buffer, rank) => buffer.write(arrays[rank])));
      return new Shards(dtype, this.devices, buffers);
    });
  }

  /** Copies each rank's buffer out. */
  async download<U extends Wider<T> | IndexType>(buffer: DistributedBuffer<U, D>): Promise<ArrayOf<U>[]> {
    return Promise.all(this.buffersOf('buffer', buffer).map((own) => own.read() as Promise<ArrayOf<U>>));
  }

  /** {@link Communicator.allReduce} of a list, on every rank. */
  allReduce<U extends Wider<T> = T>(
    inputs: readonly DistributedBuffer<T, D>[],
    options?: IntoList<U, D> & OpOption<T>,
  ): Listed<U, D>;
  /** {@link Communicator.allReduce} with `indices`, on every rank. */
  allReduce<I extends IndexType, U extends Wider<T> = T>(
    input: DistributedBuffer<T, D>,
    options: Into<U, D> & IndicesOption<DistributedBuffer<I, D>>,
  ): Indexed<U, I, D>;
  /** {@link Communicator.allReduce} on every rank. */
  allReduce<U extends Wider<T> = T>(input: DistributedBuffer<T, D>, options?: Into<U, D> & OpOption<T>): Outcome<U, D>;
  allReduce(input: unknown, options?: object): Promise<unknown> {
    return Array.isArray(input) ? this.issueList('allReduce', input, options) : this.issue('allReduce', input, options);
  }

  /** {@link Communicator.reduce} with `indices`, on every rank. */
  reduce<I extends IndexType, U extends Wider<T> = T>(
    input: DistributedBuffer<T, D>,
    options: Into<U, D> & RootOption & IndicesOption<DistributedBuffer<I, D>>,
  ): Indexed<U, I, D>;
  /** {@link Communicator.reduce} on every rank. */
  reduce<U extends Wider<T> = T>(
    input: DistributedBuffer<T, D>,
    options?: Into<U, D> & OpOption<T> & RootOption,
  ): Outcome<U, D>;
  reduce(input: unknown, options?: object): Promise<unknown> {
    return this.issue('reduce', input, options);
  }

  /** {@link Communicator.scan} on every rank. */
  scan<U extends Wider<T> = T>(
    input: DistributedBuffer<T, D>,
    options?: Into<U, D> & OpOption<T> & ExclusiveOption,
  ): Outcome<U, D> {
    return this.issue('scan', input, options);
  }

  /** {@link Communicator.broadcast} of a list, on every rank. */
  broadcast<U extends DType>(
    inputs: readonly DistributedBuffer<U, D>[],
    options?: IntoList<U, D> & RootOption,
  ): Listed<U, D>;
  /** {@link Communicator.broadcast} on every rank. */
  broadcast(input: DistributedBuffer<T, D>, options?: Into<T, D> & RootOption): Outcome<T, D>;
  broadcast(input: unknown, options?: object): Promise<unknown> {
    return Array.isArray(input) ? this.issueList('broadcast', input, options) : this.issue('broadcast', input, options);
  }

  /** {@link Communicator.allGather} on every rank. */
  allGather(input: DistributedBuffer<T, D>, options?: Into<T, D> & StrideOptions): Outcome<T, D> {
    return this.issue('allGather', input, options);
  }

  /** {@link Communicator.reduceScatter} on every rank. */
  reduceScatter<U extends Wider<T> = T>(
    input: DistributedBuffer<T, D>,
    options?: Into<U, D> & OpOption<T> & StrideOptions,
  ): Outcome<U, D> {
    return this.issue('reduceScatter', input, options);
  }

  /** {@link Communicator.gather} on every rank. */
  gather(input: DistributedBuffer<T, D>, options?: Into<T, D> & RootOption): Outcome<T, D> {
    return this.issue('gather', input, options);
  }

  /** Only the root's buffer is read, so the others may be empty. */
  scatter(input: DistributedBuffer<T, D>, options?: Into<T, D> & RootOption): Outcome<T, D> {
    return this.issue('scatter', input, options);
  }

  /** {@link Communicator.allToAll} on every rank. */
  allToAll(input: DistributedBuffer<T, D>, options?: Into<T, D> & StrideOptions): Outcome<T, D> {
    return this.issue('allToAll', input, options);
  }

  /** Row r of each matrix is what rank r would pass. */
  allToAllV(
    input: DistributedBuffer<T, D>,
    options: Into<T, D> &
      RowOption & {
        readonly sendCounts: Matrix;
        readonly recvCounts?: Matrix;
        readonly sendOffsets?: Matrix;
        readonly recvOffsets?: Matrix;
      },
  ): Counted<T, D> {
    return this.issue('allToAllV', input, options);
  }

  /** {@link Communicator.allToAllVC} on every rank. */
  allToAllVC(
    input: DistributedBuffer<T, D>,
    options: Into<T, D> & RowOption & { readonly matrix: Matrix },
  ): Counted<T, D> {
    return this.issue('allToAllVC', input, options);
  }

  /** {@link Communicator.allGatherV} on every rank. */
  allGatherV(
    input: DistributedBuffer<T, D>,
    options?: Into<T, D> & RowOption & Placement & { readonly counts?: Counts },
  ): Counted<T, D> {
    return this.issue('allGatherV', input, options);
  }

  /** {@link Communicator.gatherV} on every rank. */
  gatherV(
    input: DistributedBuffer<T, D>,
    options?: Into<T, D> & RowOption & RootOption & Placement & { readonly counts?: Counts },
  ): Counted<T, D> {
    return this.issue('gatherV', input, options);
  }

  /** {@link Communicator.scatterV} on every rank. */
  scatterV(
    input: DistributedBuffer<T, D>,
    options: Into<T, D> & RowOption & RootOption & Placement & { readonly counts: Counts },
  ): Counted<T, D> {
    return this.issue('scatterV', input, options);
  }

  /** {@link Communicator.reduceScatterV} on every rank. */
  reduceScatterV<U extends Wider<T> = T>(
    input: DistributedBuffer<T, D>,
    options: Into<U, D> & OpOption<T> & RowOption & { readonly counts: Counts },
  ): Counted<U, D> {
    return this.issue('reduceScatterV', input, options);
  }

  /** {@link Communicator.barrier} on every rank. */
  barrier(options?: CallOptions): Promise<{ readonly stats: Stats }> {
    return this.attempt('barrier', () => {
      crossCheckFixed(
        'barrier',
        this.comms.map((comm) => ({ caller: comm, data: undefined, options: { ...options } })),
      );
      return Promise.all(this.comms.map((comm) => comm.barrier(options))).then((all) => ({ stats: totalOf(all) }));
    });
  }

  /** Copies rank `from`'s buffer to rank `to`. An allocated output is empty on the other ranks. */
  sendRecv(
    input: DistributedBuffer<T, D>,
    options: Limits & { readonly from: number; readonly to: number; readonly output?: DistributedBuffer<T, D> },
  ): Outcome<T, D> {
    return this.attempt('sendRecv', (allocations) => {
      const checked = readOptions(options, limitsAnd('from', 'to', 'output'));
      const [from, to] = [checkRank('from', checked.from, this.size), checkRank('to', checked.to, this.size)];
      const sent = this.buffersOf('input', input, this.dtype)[from];
      const lengths = this.devices.map((_, rank) => (rank === to ? sent.length : 0));
      const output =
        options.output ?? new Shards(this.dtype, this.devices, this.allocate(this.dtype, lengths, allocations));
      const place = this.buffersOf('output', output, this.dtype)[to];
      if (place.length !== sent.length)
        throw invalid(`the length of output on rank ${to}`, `${sent.length}`, place.length);
      checkOverlap(viewOf('input', sent), viewOf('output', place));
      const limits = checkLimits(checked);
      const transferredBytes = from === to ? 0 : sent.length * elementBytes(this.dtype);
      const stats = { algorithm: 'direct', steps: from === to ? 0 : 1, transferredBytes } as const;
      const both = [this.comms[from].send(sent, { to, ...limits }), this.comms[to].recv(place, { from, ...limits })];
      return Promise.all(both).then(() => ({ output, stats }));
    });
  }

  /** Closes every rank. It may be called twice. */
  async close(limits?: Limits): Promise<void> {
    const checked = readCloseLimits(limits);
    this.closed = true;
    const observed = this.comms.some((comm) => lifecycleOf(comm).observed);
    const outcomes = await Promise.allSettled(this.comms.map((comm) => comm.close(checked)));
    for (const outcome of outcomes) if (outcome.status === 'rejected' && !observed) throw outcome.reason;
  }

  /** Closes it. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private allocate(dtype: DType, lengths: readonly number[], allocations: Allocations): DeviceBuffer[] {
    return this.devices.map((device, rank) => allocations.add(device.alloc(dtype, lengths[rank])));
  }

  private attempt<R>(name: string, call: (allocations: Allocations) => Promise<R>): Promise<R> {
    if (this.closed) return rejected(new CclError('CLOSED', 'this communicator has been closed'));
    try {
      const outcome = new CallOutcome<R>();
      freeingOnFailure(call).then(
        (value) => outcome.fulfil(value),
        (error) => outcome.reject(error),
      );
      return outcome.promise;
    } catch (error) {
      return rejected(inCall(name, error));
    }
  }

  private issue<R>(name: Exclude<FixedName, 'barrier'> | LearnedName, input: unknown, given: object = {}): Promise<R> {
    return this.attempt(name, (allocations) => {
      const options: Unchecked = { ...given };
      const all = this.argumentsOf(name, input, options, allocations);
      if (isLearned(name)) crossCheckLearned(name, all);
      const allocated = isLearned(name) ? [] : crossCheckFixed(name, all);
      const calls = all.map(({ data, options }, rank) => {
        const comm = this.comms[rank] as unknown as Member;
        const output = options.output ?? allocated[rank];
        return (comm[name](data, { ...options, output }) as Promise<Result>).then((result) => {
          // A call may finish here and still fail on another rank.
          if (isLearned(name) && !output) allocations.add(result.output as DeviceBuffer);
          return result;
        });
      });
      const { indices } = options;
      return allEnded(calls).then(
        (results) => ({ ...this.merge(results), ...(indices !== undefined && { indices }) }) as R,
      );
    });
  }

  private issueList(name: ListName, inputs: readonly unknown[], given: object = {}): Promise<Result<unknown[]>> {
    return this.attempt(name, () => {
      const { output, ...options }: Unchecked = { ...given };
      const byRank = (what: string, list: unknown) => {
        const buffers = checkList(what, list).map((each, index) => this.buffersOf(`${what}[${index}]`, each));
        return this.comms.map((_, rank) => buffers.map((each) => each[rank]));
      };
      const [data, outputs] = [byRank('inputs', inputs), output === undefined ? [] : byRank('output', output)];
      const all = this.comms.map((caller, rank) => ({
        caller,
        data: data[rank],
        options: { ...options, output: outputs[rank] },
      }));
      crossCheckList(name, all);
      const calls = all.map(
        (own) => (own.caller as unknown as Member)[name](own.data, own.options) as Promise<Result<unknown>>,
      );
      return allEnded(calls).then((results) => ({
        output: [...((output as unknown[] | undefined) ?? inputs)],
        stats: totalOf(results),
      }));
    });
  }

  private argumentsOf(name: string, input: unknown, options: Unchecked, allocations: Allocations): RankArguments[] {
    const inputs = this.buffersOf('input', input, this.dtype);
    let outputs = options.output === undefined ? undefined : this.buffersOf('output', options.output);
    const indices = options.indices === undefined ? undefined : this.buffersOf('indices', options.indices);
    if (name === 'scatter') {
      const { length } = inputs[checkRank('root', options.root ?? 0, this.size)];
      outputs ??= this.devices.map((device) =>
        allocations.add(device.alloc(this.dtype, Math.floor(length / this.size))),
      );
    }
    const matrices = PER_RANK.filter((key) => options[key] !== undefined).map(
      (key) => [key, checkMatrix(key, options[key], this.size, 1)] as const,
    );
    return this.comms.map((comm, rank) => {
      const rows = Object.fromEntries(matrices.map(([key, matrix]) => [key, matrix[rank]]));
      return {
        caller: allocations.by(comm),
        data: inputs[rank],
        options: { ...options, ...rows, output: outputs?.[rank], indices: indices?.[rank] },
      };
    });
  }

  private merge(results: (Result | CountedResult)[]) {
    const buffers = results.map(({ output }) => output as DeviceBuffer);
    const counts = results.flatMap((result) => ('counts' in result ? [result.counts] : []));
    const output = new Shards(buffers[0].dtype, this.devices, buffers);
    return { output, stats: totalOf(results), ...(counts.length > 0 && { counts }) };
  }

  private buffersOf(name: string, buffer: unknown, dtype?: DType): DeviceBuffer[] {
    if (!(buffer instanceof Shards)) throw invalid(name, 'a DistributedBuffer from upload() or alloc()', buffer);
    if (buffer.devices !== this.devices)
      throw new CclError('INVALID_ARGUMENT', `${name} must belong to this world, not to another`);
    if (dtype && buffer.dtype !== dtype) throw invalid(`the dtype of ${name}`, dtype, buffer.dtype);
    return this.devices.map((_, rank) => buffer.rank(rank));
  }
}

const allEnded = <R>(calls: readonly Promise<R>[]): Promise<R[]> =>
  Promise.allSettled(calls).then(() => Promise.all(calls));

function totalOf(results: readonly Result<unknown>[]): Stats {
  return {
    algorithm: results[0].stats.algorithm,
    steps: Math.max(...results.map(({ stats }) => stats.steps)),
    transferredBytes: sum(results.map(({ stats }) => stats.transferredBytes)),
  };
}
