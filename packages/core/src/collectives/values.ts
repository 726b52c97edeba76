import { algorithmsFor } from '../algorithms/catalogue.js';
import type { CallName } from '../backend/descriptor.js';
import { checkFixed } from '../call/fixed.js';
import { checkLearned, type LearnedName } from '../call/learned.js';
import { decodeObject, encodeObject } from '../call/object-codec.js';
import { checkLabel, checkLimits, limitsAnd, readOptions, type Unchecked } from '../call/options.js';
import { checkAlgorithm, type FixedRequest, sum } from '../call/request.js';
import type { CountedResult } from '../call/results.js';
import { checkShaped, type ReceivedArray } from '../call/transfer.js';
import { bytesIn, newView, type View, viewOf } from '../call/view.js';
import { DTYPES, elementBytes, type TypedArray } from '../data/dtype.js';
import { checkList, checkRank } from '../data/scalars.js';
import { elementsIn, MAX_DIMENSIONS } from '../data/shaped-array.js';
import { CclError } from '../errors.js';
import { checkLearnedSize } from '../p2p/mover.js';
import { packedParts } from '../plan/blocks.js';
import type { Group } from '../progress/group.js';
import type { Exchange } from './exchange.js';
import type { Routines } from './routines.js';
import type { Sequence, Turn } from './sequence.js';

const MOST_GATHERING_RANKS = 32;

const GATHER_OPTIONS = limitsAnd('label', 'algorithm');
const ROOTED_OPTIONS = limitsAnd('root', 'label', 'algorithm');

interface Value {
  readonly view: View;
  readonly shape: readonly number[];
}

const decodeAll = ({ output, counts }: CountedResult): unknown[] =>
  packedParts(counts).map(({ offset, length }) =>
    decodeObject((output as Uint8Array).subarray(offset, offset + length)),
  );

/** The collectives on values whose size only their sender knows: shaped arrays and objects. */
export class Values {
  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly routines: Routines,
    private readonly exchange: Exchange,
  ) {}

  broadcastArray(array: unknown, options: unknown): Promise<ReceivedArray> {
    const present = ({ view, shape }: Value, from: number) => ({
      dtype: view.dtype,
      shape,
      data: view.data as TypedArray,
      from,
    });
    return this.broadcast('broadcastArray', () => checkShaped(array), options, present);
  }

  broadcastObject(value: unknown, options: unknown): Promise<unknown> {
    const shaped = () => {
      const view = viewOf('value', encodeObject(value));
      return { view, shape: [view.length] };
    };
    return this.broadcast('broadcastObject', shaped, options, ({ view }) => decodeObject(bytesIn(view)));
  }

  allGatherObject(value: unknown, options: unknown): Promise<unknown[]> {
    return this.attempt('allGatherObject', () =>
      this.trade('allGatherObject', 'allGatherV', encodeObject(value), readOptions(options, GATHER_OPTIONS), decodeAll),
    );
  }

  gatherObject(value: unknown, given: unknown): Promise<unknown[] | undefined> {
    return this.attempt('gatherObject', () => {
      const options = readOptions(given, ROOTED_OPTIONS);
      const present = (result: CountedResult) =>
        (options.root ?? 0) === this.group.rank ? decodeAll(result) : undefined;
      return this.trade('gatherObject', 'gatherV', encodeObject(value), options, present);
    });
  }

  scatterObject(values: unknown, given: unknown): Promise<unknown> {
    const { rank, size } = this.group;
    return this.attempt('scatterObject', () => {
      const options = readOptions(given, ROOTED_OPTIONS);
      const isRoot = checkRank('root', options.root ?? 0, size) === rank;
      const parts = isRoot
        ? checkList('values', values, size).map((value, index) => encodeObject(value, `values[${index}]`))
        : [];
      const counts = parts.map(({ length }) => length);
      const bytes = bytesIn(newView('u8', sum(counts)));
      for (const [index, { offset }] of packedParts(counts).entries()) bytes.set(parts[index], offset);
      const present = ({ output }: CountedResult) => decodeObject(output as Uint8Array);
      return this.trade('scatterObject', 'scatterV', bytes, isRoot ? { ...options, counts } : options, present);
    });
  }

  /** Every rank's `numbers`, in rank order, as a stage of a call. */
  async gatherNumbers(turn: Turn, numbers: readonly number[], last = true): Promise<number[][]> {
    const { group } = this;
    const [own, { length }] = [Float64Array.from(numbers), numbers];
    // An all-gather moves N² blocks in all. Adding up tables in which each rank fills in its own row moves 2N.
    const table = group.size > MOST_GATHERING_RANKS ? new Float64Array(group.size * length) : undefined;
    table?.set(own, group.rank * length);
    const request = table
      ? checkFixed('allReduce', table, { algorithm: 'tree' }, group)
      : checkFixed('allGather', own, undefined, group);
    await this.execute(turn, request, last);
    const all = [...(request.result as Float64Array)];
    return group.route.members.map((_, rank) => all.slice(rank * length, (rank + 1) * length));
  }

  /** Runs an ordinary collective as a stage of a call. */
  execute(turn: Turn, request: FixedRequest, last: boolean): Promise<void> | undefined {
    return turn.execute(this.routines.stageOf(request, turn.fingerprint).on(request, false), last);
  }

  /** Carries the bytes of objects by the call `like`. */
  private trade<T>(
    call: CallName,
    like: LearnedName,
    bytes: Uint8Array,
    options: Unchecked,
    present: (result: CountedResult) => T,
  ) {
    const checked = checkLearned(like, bytes, options, this.group);
    const { label, algorithm, root } = checked.descriptor;
    return this.exchange.start({ ...checked, descriptor: { call, label, algorithm, root } }, present);
  }

  /** A value that is too large is no mistake in the call, so every rank hears of it as `LIMIT`. */
  private attempt<T>(call: CallName, issue: () => Promise<T>): Promise<T> {
    const { group, sequence } = this;
    return sequence.attempt(call, () => {
      try {
        return issue();
      } catch (error) {
        if (!(error instanceof CclError && error.code === 'LIMIT')) throw error;
        group.failForError(`${call}()`, error);
        return group.failed();
      }
    });
  }

  /** Broadcasts the dtype and shape, and then the elements. */
  private broadcast<T>(
    call: CallName,
    atRoot: () => Value,
    given: unknown,
    present: (shaped: Value, root: number) => T,
  ): Promise<T> {
    const { group, sequence } = this;
    return this.attempt(call, () => {
      const options = readOptions(given, ROOTED_OPTIONS);
      const root = checkRank('root', options.root ?? 0, group.size);
      const algorithm = checkAlgorithm(options.algorithm, algorithmsFor('broadcast'));
      const descriptor = { call, root, algorithm, label: checkLabel(options.label) };
      const limits = checkLimits(options);
      const own = group.rank === root ? atRoot() : undefined;
      const request = ({ data, dtype }: View) => checkFixed('broadcast', data, { root, algorithm, dtype }, group);

      const body = async (turn: Turn) => {
        const head = new Float64Array(2 + MAX_DIMENSIONS);
        if (own) head.set([DTYPES.indexOf(own.view.dtype), own.shape.length, ...own.shape]);
        await this.execute(turn, request(viewOf('head', head)), false);
        const shaped = own ?? this.allocate(head);
        await this.execute(turn, request(shaped.view), true);
        return present(shaped, root);
      };
      const footprint = () => ({ reads: own ? [own.view] : [], writes: [] });
      return group.hold(footprint, () => sequence.run(descriptor, limits, body));
    });
  }

  private allocate([dtypeIndex, dimensions, ...extents]: Float64Array): Value {
    const [dtype, shape] = [DTYPES[dtypeIndex], extents.slice(0, dimensions)];
    checkLearnedSize(this.group, elementsIn(shape) * elementBytes(dtype));
    return { view: newView(dtype, elementsIn(shape)), shape };
  }
}
