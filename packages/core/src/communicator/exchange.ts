import { exchange } from '../algorithms/direct.js';
import type { Bound } from '../backend/endpoint.js';
import type { Messages } from '../backend/message.js';
import { describe, fingerprintOf } from '../call/descriptor.js';
import { learnedFootprint } from '../call/footprint.js';
import { checkLearned, collide, isInPlace, type LearnedName, placeBlocks } from '../call/learned.js';
import { type LearnedRequest, sum } from '../call/request.js';
import { bytesIn, newViewLike, overlaps, sliceOf, type View } from '../call/view.js';
import type { Device } from '../data/buffer.js';
import { type DType, elementBytes } from '../data/dtype.js';
import { isTypedArray } from '../data/typed-array.js';
import { blockTable, extentOf } from '../plan/blocks.js';
import { othersAfter } from '../plan/build.js';
import type { Block } from '../plan/plan.js';
import { freeingOnFailure } from './allocations.js';
import { cached } from './cached.js';
import { type Deferred, deferred, never } from './call-promise.js';
import type { Group } from './group.js';
import { checkLearnedSize, fitsInline, type Parcels } from './parcels.js';
import type { CountedResult } from './results.js';
import type { Sequence, Turn } from './sequence.js';

/** Counts either repeat soon or not at all. */
const KEPT_BINDINGS = 16;

type Opening = Messages['counts'];

interface Mailbox {
  readonly openings: Map<number, Opening>;
  readonly full: Deferred;
}

/**
 * Carries out the collectives whose receivers learn their counts. Each rank opens with a message to every other, which
 * has the count and, if the block is small, the block. A plan then moves the large blocks straight into place.
 */
export class Exchange {
  private readonly bound = new Map<string, Bound>();
  private readonly mailboxes = new Map<number, Mailbox>();

  constructor(
    private readonly group: Group,
    private readonly sequence: Sequence,
    private readonly parcels: Parcels,
  ) {
    group.on('counts', (from, opening) => {
      const { openings, full } = this.mailbox(opening.call);
      if (openings.set(from, opening).size === group.size - 1) full.resolve();
    });
  }

  issue(name: LearnedName, data: unknown, options: unknown): Promise<CountedResult> {
    return this.sequence.attempt(name, () => {
      const request = checkLearned(name, data, options, this.group);
      const { device } = this.group;
      const startOn = (device: Device) =>
        this.sequence.startStaged(request.descriptor, request.limits, (turn) => this.run(request, turn, device));
      const start = () =>
        request.output || isTypedArray(request.input.data)
          ? startOn(device)
          : freeingOnFailure((allocations) => startOn(allocations.on(device)));
      return this.group.hold(() => learnedFootprint(request), start);
    });
  }

  async run(request: LearnedRequest, turn: Turn, device = this.group.device): Promise<CountedResult> {
    const { group } = this;
    const { rank, size } = group;
    const { input, sends, rowLength } = request;
    const { dtype } = input;
    const fingerprint = fingerprintOf(request.descriptor);
    const others = othersAfter(rank, size);
    const isDeferred = sends.map((block) => block.length > 0 && !fitsInline(sliceOf(input, block)));
    for (const to of others) {
      const counts = sends.map(({ length }, owner) => (owner === to ? length : 0));
      const data = isDeferred[to]
        ? undefined
        : counts[to] > 0
          ? bytesIn(sliceOf(input, sends[to])).slice()
          : new Uint8Array(0);
      group.post(to, { type: 'counts', call: turn.call >>> 0, fingerprint, dtype, counts, data });
    }

    const openings = await this.collect(turn.call, fingerprint, dtype);
    const lengths = sends.map(({ length }, from) => openings.get(from)?.counts[rank] ?? length);
    const arrivals = placeBlocks(lengths, request.offsets);
    const output = this.outputFor(request, turn.call, arrivals, device);
    const moves = [...openings].map(
      ([from, { data }]) => data && this.parcels.fill(sliceOf(output, arrivals[from]), data),
    );

    const to = others.filter((other) => isDeferred[other]);
    const from = others.filter((other) => !openings.get(other)?.data);
    if (to.length + from.length > 0) {
      const blocks = blockTable(0, sends, arrivals);
      const key = `${fingerprint} ${to} ${from} ${blocks.map(({ offset, length }) => `${offset}+${length}`)}`;
      const bind = () =>
        group.endpoint.bind({
          plan: exchange({ rank, size }, to, from),
          blocks,
          dtype,
          outputDtype: dtype,
          fingerprint,
          route: group.route,
          stream: group.stream(0),
          together: false,
        });
      const bound = cached(this.bound, key, bind, KEPT_BINDINGS);
      moves.push(turn.execute(bound(input.memory, output.memory), true));
    } else moves.push(this.parcels.copy(sliceOf(input, sends[rank]), sliceOf(output, arrivals[rank])));
    await Promise.all(moves);

    const transferredBytes = sum(others.map((other) => sends[other].length)) * elementBytes(dtype);
    const stats = { algorithm: 'direct', steps: request.rounds, transferredBytes } as const;
    return { output: output.data, stats, counts: lengths.map((length) => length / rowLength) };
  }

  private mailbox(call: number): Mailbox {
    const mailbox = this.mailboxes.get(call) ?? { openings: new Map(), full: deferred() };
    this.mailboxes.set(call, mailbox);
    return mailbox;
  }

  /** Every other rank's opening, once all have come and all are for this same call. */
  private async collect(call: number, fingerprint: bigint, dtype: DType): Promise<Map<number, Opening>> {
    const { group } = this;
    const { openings, full } = this.mailbox(call >>> 0);
    if (group.size > 1) await full.promise;
    this.mailboxes.delete(call >>> 0);
    for (const [from, opening] of openings) {
      if (opening.fingerprint !== fingerprint) {
        this.sequence.diagnosis.suspect(call, from);
        return never();
      }
      const { counts } = opening;
      if (opening.dtype !== dtype || counts.length !== group.size || sum(counts) !== counts[group.rank]) {
        throw group.error('PROTOCOL', `call ${call}: rank ${from} sent rank ${group.rank} counts that do not fit it`, [
          from,
        ]);
      }
    }
    return group.world.failure ? never() : openings;
  }

  /** Holds what was learned against what the caller said, before anything is allocated or written. */
  private outputFor(request: LearnedRequest, call: number, arrivals: Block[], device: Device): View {
    const { group } = this;
    const { rank } = group;
    const { input, output, expected, rowLength, sends } = request;
    const mismatch = (text: string, ranks: number[]) =>
      group.error('MISMATCH', `call ${call}, ${describe(request.descriptor)}: ${text}`, [...new Set(ranks)]);
    const from = arrivals.findIndex(({ length }, source) => length !== (expected?.[source] ?? length));
    if (expected && from >= 0) {
      const [sent, due] = [arrivals[from].length / rowLength, expected[from] / rowLength];
      throw mismatch(`rank ${from} sends ${sent} to rank ${rank}, which expects ${due}`, [from, rank]);
    }
    if (collide(arrivals)) throw mismatch(`the blocks sent to rank ${rank} overlap at its recvOffsets`, [rank]);
    const length = extentOf(arrivals);
    if (!output) {
      checkLearnedSize(group, length * elementBytes(input.dtype));
      return newViewLike(input, length, device);
    }
    if (length > output.length) {
      throw mismatch(`rank ${rank} is sent ${length} elements, and its output holds ${output.length}`, [rank]);
    }
    if (sends[rank].length > 0 && overlaps(input, output) && !isInPlace(input, output, sends[rank], arrivals[rank])) {
      throw mismatch(`rank ${rank}'s data overlaps its output, but not at its own block`, [rank]);
    }
    return output;
  }
}
