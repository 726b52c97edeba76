import { elementBytes } from '@ccl/core/internal';
import { copyOf, type Launch } from '../driver.js';
import type { Gpu, Loan } from '../gpu/gpu.js';
import { launchOf, type Place } from '../step.js';
import { endangeredAmong, type Value } from './dataflow.js';

/** The working memory of one call: its partial results, and what is staged. A call that needs more goes in rounds. */
const WORKING_BYTES = 64 << 20;
/** A round is at least this many elements, and a multiple of it, which keeps each round aligned like the first. */
const ROUND_UNIT = 4096;

type Address = (start: number) => bigint;

/** What is done with one round's range of a value, which is `count` elements from `start`. */
interface Phase<T> {
  readonly length: number;
  action(start: number, count: number): T;
}

export interface Placed {
  readonly gpu: Gpu;
  readonly launch: Launch;
}

/**
 * A call's values as work for its GPUs' streams, level by level, with all streams joined in between. What a kernel
 * cannot reach goes through pinned memory: ordinary arrays, and the memory of a GPU without peer access.
 */
export class Schedule {
  readonly rounds: number;
  private readonly roundLength: number;
  private readonly wanted: { gpu: Gpu; kind: 'device' | 'pinned'; width: number; length: number; loan?: Loan }[] = [];
  private readonly hostBefore: Phase<void>[] = [];
  private readonly hostAfter: Phase<void>[] = [];
  /** Staging in comes first and staging out last. */
  private readonly levels: Phase<Placed[]>[][];

  constructor(
    readonly gpus: readonly Gpu[],
    values: readonly Value[],
  ) {
    const last = 1 + values.reduce((most, { level }) => Math.max(most, level), 1);
    const endangered = endangeredAmong(values);
    this.levels = Array.from({ length: last + 2 }, () => []);
    const partials = new Map<Value, Address>();
    for (const value of values) {
      const { owner, sources, targets } = value;
      if (value.place && targets.length === 0) continue;
      const { gpu } = owner;
      const read = (source: Value) =>
        source.place ? this.reach(gpu, source.place, source, 'in') : (partials.get(source) as Address);
      const from = value.place ? [read(value)] : sources.map(read);
      const to = targets.map((place) => this.reach(gpu, place, value, 'out'));
      // Outputs may be inputs, so they are written only at the last level, when all that needs those has been made.
      if (targets.length === 0) this.add(value.level, value, from, [this.holdPartial(gpu, value, partials)]);
      else if (endangered.has(value)) {
        const held = this.holdPartial(gpu, value, partials);
        this.add(last - 1, value, from, [held]);
        this.add(last, { ...value, typing: { ...value.typing, computes: false } }, [held], to);
      } else this.add(last, value, from, to);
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

  /** Copies a round's share of ordinary arrays to where the GPUs can reach it. */
  stage(round: number): void {
    this.perform(this.hostBefore, round);
  }

  /** A round's launches, level by level. Those of one level do not depend on each other. */
  launchesOf(round: number): Placed[][] {
    return this.levels.map((level) => this.perform(level, round).flat()).filter((level) => level.length > 0);
  }

  /** Once a round has finished, copies its results into typed arrays. */
  deliver(round: number): void {
    this.perform(this.hostAfter, round);
  }

  private add(level: number, { owner: { gpu, work }, typing, length }: Value, from: Address[], to: Address[]): void {
    const action = (start: number, count: number) => {
      const launch = launchOf(
        work,
        typing,
        from.map((at) => at(start)),
        to.map((at) => at(start)),
        count,
      );
      return launch ? [{ gpu, launch }] : [];
    };
    this.levels[level].push({ length, action });
  }

  private perform<T>(phases: readonly Phase<T>[], round: number): T[] {
    const start = round * this.roundLength;
    return phases
      .filter(({ length }) => start < length)
      .map(({ length, action }) => action(start, Math.min(this.roundLength, length - start)));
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
    if ('gpu' in place && (!place.gpu || place.gpu === gpu || gpu.peers.has(place.gpu)))
      return (start) => at(place.pointer, start);
    const loan = this.want(gpu, 'pinned', value);
    const inOrder = <T>(staged: T, own: T) => (direction === 'in' ? [staged, own] : [own, staged]);
    if ('bytes' in place) {
      const action = (start: number, count: number) => {
        const staged = (loan().bytes as Uint8Array).subarray(0, count * width);
        const [to, from] = inOrder(staged, place.bytes.subarray(start * width, (start + count) * width));
        to.set(from);
      };
      (direction === 'in' ? this.hostBefore : this.hostAfter).push({ length, action });
    } else {
      const action = (start: number, count: number) => {
        const [to, from] = inOrder(loan().pointer, at(place.pointer, start));
        return [{ gpu: place.gpu as Gpu, launch: copyOf(to, from, count * width) }];
      };
      this.levels[direction === 'in' ? 0 : this.levels.length - 1].push({ length, action });
    }
    return () => loan().pointer;
  }
}
