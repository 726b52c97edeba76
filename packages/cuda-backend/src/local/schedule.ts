import { elementBytes } from '@ccl/core/internal';
import type { Gpu, Loan } from '../gpu.js';
import { enqueueStep, type Place } from '../step.js';
import type { Value } from './dataflow.js';

/** The working memory of one call: its partial results, and what is staged. A call that needs more goes in rounds. */
const WORKING_BYTES = 64 << 20;
/** A round is at least this many elements, and a multiple of it, which keeps each round aligned like the first. */
const ROUND_UNIT = 4096;

/** One round's range of a value: `count` elements from `start`. */
type Action = (start: number, count: number) => void;
type Address = (start: number) => bigint;

interface Phase {
  readonly length: number;
  readonly action: Action;
}

/**
 * A call's values as work for its GPUs' streams, level by level, with all streams joined in between. What a kernel
 * cannot reach goes through pinned memory: typed arrays, and the memory of a GPU without peer access.
 */
export class Schedule {
  readonly lead: Gpu;
  readonly rounds: number;
  private readonly roundLength: number;
  private readonly wanted: { gpu: Gpu; kind: 'device' | 'pinned'; width: number; length: number; loan?: Loan }[] = [];
  private readonly hostBefore: Phase[] = [];
  private readonly hostAfter: Phase[] = [];
  /** Staging in comes first and staging out last. */
  private readonly levels: Phase[][];

  constructor(
    private readonly gpus: readonly Gpu[],
    values: readonly Value[],
  ) {
    [this.lead] = gpus;
    const last = values.reduce((most, { level }) => Math.max(most, level), 1);
    this.levels = Array.from({ length: last + 2 }, () => []);
    const partials = new Map<Value, Address>();
    for (const value of values) {
      const { owner, length, typing, sources, targets } = value;
      if (value.place && targets.length === 0) continue;
      const { gpu, work } = owner;
      const read = (source: Value) =>
        source.place ? this.reach(gpu, source.place, source, 'in') : (partials.get(source) as Address);
      const from = value.place ? [read(value)] : sources.map(read);
      const to = targets.map((place) => this.reach(gpu, place, value, 'out'));
      if (targets.length === 0) to.push(this.holdPartial(gpu, value, partials));
      const action: Action = (start, count) =>
        enqueueStep(
          gpu,
          work,
          typing,
          from.map((at) => at(start)),
          to.map((at) => at(start)),
          count,
        );
      // Outputs may be inputs, so they are written only at the last level, when every partial result has been made.
      this.levels[targets.length > 0 ? last : value.level].push({ length, action });
    }
    const longest = values.reduce((most, { length }) => Math.max(most, length), 1);
    const perElement = this.wanted.reduce((sum, { width }) => sum + width, 0);
    this.roundLength = Math.min(longest, Math.max(1, Math.floor(WORKING_BYTES / perElement / ROUND_UNIT)) * ROUND_UNIT);
    this.rounds = Math.ceil(longest / this.roundLength);
  }

  /** Whether the host copies before or after each round, and so has to wait for it. */
  get needsHost(): boolean {
    return this.hostBefore.length + this.hostAfter.length > 0;
  }

  get workingBytes(): number {
    return this.wanted.reduce((sum, { width, length }) => sum + width * Math.min(length, this.roundLength), 0);
  }

  borrow(): void {
    for (const want of this.wanted)
      want.loan = want.gpu.borrow(want.kind, want.width * Math.min(want.length, this.roundLength));
  }

  giveBack(): void {
    for (const want of this.wanted) want.loan?.giveBack();
  }

  /** Makes the lead's stream wait for all the others. */
  gather(): void {
    for (const gpu of this.gpus.slice(1)) this.lead.follow(gpu);
  }

  /** Starts after what is on the lead's stream, and ends there. */
  enqueue(round: number): void {
    this.perform(this.hostBefore, round);
    for (const level of this.levels.filter((phases) => phases.length > 0)) {
      for (const gpu of this.gpus.slice(1)) gpu.follow(this.lead);
      this.perform(level, round);
      this.gather();
    }
  }

  /** Once a round has finished, copies its results into typed arrays. */
  deliver(round: number): void {
    this.perform(this.hostAfter, round);
  }

  private perform(phases: readonly Phase[], round: number): void {
    const start = round * this.roundLength;
    for (const { length, action } of phases)
      if (start < length) action(start, Math.min(this.roundLength, length - start));
  }

  private want(gpu: Gpu, kind: 'device' | 'pinned', { length, typing }: Value): () => Loan {
    const want: Schedule['wanted'][number] = { gpu, kind, width: elementBytes(typing.gives.dtype), length };
    this.wanted.push(want);
    return () => want.loan as Loan;
  }

  /** Room for a value that other steps read. */
  private holdPartial(gpu: Gpu, value: Value, partials: Map<Value, Address>): Address {
    const loan = this.want(
      gpu,
      this.gpus.every((other) => other === gpu || other.peers.has(gpu)) ? 'device' : 'pinned',
      value,
    );
    const address = () => loan().pointer;
    partials.set(value, address);
    return address;
  }

  /** Where a kernel on `gpu` finds a place, or leaves what is bound for it. */
  private reach(gpu: Gpu, place: Place, value: Value, direction: 'in' | 'out'): Address {
    const { length, typing } = value;
    const width = elementBytes(typing.gives.dtype);
    const at = (pointer: bigint, start: number) => pointer + BigInt(start * width);
    if ('gpu' in place && (place.gpu === gpu || gpu.peers.has(place.gpu))) return (start) => at(place.pointer, start);
    const loan = this.want(gpu, 'pinned', value);
    const action: Action = (start, count) => {
      const { pointer, bytes } = loan();
      if ('bytes' in place) {
        const ends = [
          (bytes as Uint8Array).subarray(0, count * width),
          place.bytes.subarray(start * width, (start + count) * width),
        ];
        const [to, from] = direction === 'in' ? ends : ends.reverse();
        to.set(from);
      } else {
        const [to, from] =
          direction === 'in' ? [pointer, at(place.pointer, start)] : [at(place.pointer, start), pointer];
        place.gpu.driver.copy(place.gpu.index, place.gpu.stream, to, from, count * width);
      }
    };
    const [before, after] =
      'bytes' in place ? [this.hostBefore, this.hostAfter] : [this.levels[0], this.levels[this.levels.length - 1]];
    (direction === 'in' ? before : after).push({ length, action });
    return () => loan().pointer;
  }
}
