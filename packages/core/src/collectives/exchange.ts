import { exchange } from '../algorithms/direct.js';
import { describe } from '../backend/descriptor.js';
import type { Compiled } from '../backend/endpoint.js';
import { kept, type Payload } from '../backend/envelope.js';
import type { Messages } from '../backend/message.js';
import { cached } from '../cached.js';
import { freeingOnFailure } from '../call/allocations.js';
import { learnedFootprint } from '../call/footprint.js';
import { checkLearned, collide, isInPlace, type LearnedName, placeBlocks } from '../call/learned.js';
import { type LearnedRequest, sum } from '../call/request.js';
import type { CountedResult } from '../call/results.js';
import { ANY } from '../call/transfer.js';
import { newViewLike, overlaps, type View } from '../call/view.js';
import type { Device } from '../data/buffer.js';
import { elementBytes } from '../data/dtype.js';
import { isTypedArray } from '../data/typed-array.js';
import { CclError } from '../errors.js';
import { MatchQueues, type Queued } from '../p2p/match-queues.js';
import { checkLearnedSize, excerptOf, type Mover } from '../p2p/mover.js';
import { blockTable, extentOf } from '../plan/blocks.js';
import { othersAfter } from '../plan/build.js';
import type { Block } from '../plan/plan.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Messenger } from '../progress/messenger.js';
import type { Sequence, Turn } from './sequence.js';

/** A rank's first word in a call, which has its count and, if the block is small, the block. */
interface Opening {
  readonly envelope: Messages['counts'];
  readonly payload: Payload | undefined;
}

/** A call of this rank's that is waiting for the others' openings. */
interface Round {
  readonly request: LearnedRequest;
  readonly turn: Turn;
  readonly device: Device;
  readonly history: bigint;
  readonly present: (result: CountedResult) => unknown;
}

/** The openings of one call, which may come before this rank has issued it. */
class Arrivals implements Queued<Arrivals> {
  order = 0;
  previous: Arrivals | undefined = undefined;
  next: Arrivals | undefined = undefined;
  readonly openings: (Opening | undefined)[];
  count = 0;
  round: Round | undefined = undefined;

  /** `tag` is the low 32 bits of the call's number. */
  constructor(
    readonly tag: number,
    ranks: number,
  ) {
    this.openings = new Array(ranks);
  }
}

const asItIs = (result: CountedResult) => result;

/** Which peers a plan moves blocks to and from either repeats soon or not at all. */
const KEPT_ROUTINES = 64;

/**
 * Carries out the collectives whose receivers learn their counts. Each rank opens with an envelope to every other, and
 * a plan then moves the blocks that were too large for that straight into place.
 *
 * Openings do not wait for earlier calls, as tiles do. So each answers for all the calls before it too, and one call
 * too many on some rank cannot pair two calls that merely look alike.
 */
export class Exchange {
  private readonly group: Group;
  private readonly messenger: Messenger;
  private readonly routines = new Map<string, Compiled>();
  private readonly arrivals = new MatchQueues<Arrivals>();

  constructor(
    { group, messenger }: Omit<Basics, 'calls'>,
    private readonly sequence: Sequence,
    private readonly mover: Mover,
  ) {
    [this.group, this.messenger] = [group, messenger];
    messenger.on('counts', (from, envelope, payload) => {
      const arrivals = this.arrivalsOf(envelope.call);
      if (arrivals.openings[from]) throw new CclError('PROTOCOL', `rank ${from} opened a call twice`);
      // The last opening goes from its link straight into place.
      const isLast = ++arrivals.count === group.size - 1 && arrivals.round !== undefined;
      arrivals.openings[from] = { envelope, payload: isLast ? payload : kept(payload) };
      if (isLast) this.onComplete(arrivals);
    });
  }

  issue(name: LearnedName, data: unknown, options: unknown): Promise<CountedResult> {
    const { group } = this;
    return this.sequence.attempt(name, () => {
      const request = checkLearned(name, data, options, group);
      const start = () =>
        request.output || isTypedArray(request.input.data)
          ? this.start(request, asItIs)
          : freeingOnFailure((allocations) => this.start(request, asItIs, allocations.on(group.device)));
      return group.hold(() => learnedFootprint(request), start);
    });
  }

  /** `device` allocates the output, if the call has none. */
  start<T>(request: LearnedRequest, present: (result: CountedResult) => T, device = this.group.device): Promise<T> {
    return this.sequence.startStaged<T>(request.descriptor, request.limits, (turn) =>
      this.open({ request, turn, device, history: this.sequence.history.toBigInt(), present }),
    );
  }

  private open(round: Round): void {
    const { rank, size } = this.group;
    const { request, turn, history } = round;
    const { input, sends } = request;
    const call = turn.call >>> 0;
    for (let distance = 1; distance < size; distance++) {
      const to = (rank + distance) % size;
      const counts = sends.map(({ length }, owner) => (owner === to ? length : 0));
      const envelope = { type: 'counts', call, fingerprint: history, dtype: input.dtype, counts } as const;
      this.messenger.send(to, envelope, this.isDeferred(request, to) ? undefined : excerptOf(input, sends[to]));
    }
    const arrivals = this.arrivalsOf(call);
    arrivals.round = round;
    if (arrivals.count === size - 1) this.onComplete(arrivals);
  }

  private isDeferred({ input, sends }: LearnedRequest, to: number): boolean {
    const bytes = sends[to].length * elementBytes(input.dtype);
    return bytes > 0 && !this.mover.fitsEnvelope(input, bytes);
  }

  private arrivalsOf(call: number): Arrivals {
    let arrivals = this.arrivals.first(ANY, call);
    if (!arrivals) {
      arrivals = new Arrivals(call, this.group.size);
      this.arrivals.add(ANY, arrivals);
    }
    return arrivals;
  }

  /** A payload that is still in its link must be taken at once. Without such links, other deliveries go first. */
  private onComplete(arrivals: Arrivals): void {
    if (this.group.endpoint.envelopes) this.conclude(arrivals);
    else queueMicrotask(() => this.conclude(arrivals));
  }

  private conclude(arrivals: Arrivals): void {
    const round = arrivals.round as Round;
    this.arrivals.remove(ANY, arrivals);
    try {
      const lengths = this.lengthsIn(round, arrivals.openings);
      if (lengths && !this.group.world.failure) this.deliver(round, arrivals.openings, lengths);
    } catch (error) {
      round.turn.pending.fail(error);
    }
  }

  /** What comes from each rank, unless some opening is for another call. */
  private lengthsIn({ request, turn, history }: Round, openings: Arrivals['openings']): number[] | undefined {
    const { group, sequence } = this;
    const lengths = new Array<number>(group.size);
    for (let from = 0; from < group.size; from++) {
      const envelope = openings[from]?.envelope;
      lengths[from] = envelope ? envelope.counts[group.rank] : request.sends[from].length;
      if (!envelope) continue;
      if (envelope.fingerprint !== history) {
        // The ranks may have first differed in an earlier call that is still waiting.
        sequence.inquirer.inquire(sequence.oldest);
        sequence.inquirer.suspect(turn.call, from);
        return undefined;
      }
      const { dtype, counts } = envelope;
      if (dtype !== request.input.dtype || counts.length !== group.size || sum(counts) !== lengths[from]) {
        const message = `call ${turn.call}: rank ${from} sent rank ${group.rank} counts that do not fit it`;
        throw group.error('PROTOCOL', message, [from]);
      }
    }
    return lengths;
  }

  private deliver(round: Round, openings: Arrivals['openings'], lengths: number[]): void {
    const { mover } = this;
    const { rank, size } = this.group;
    const { request, turn, present } = round;
    const { input, sends, rowLength } = request;
    const places = placeBlocks(lengths, request.offsets);
    const output = this.outputFor(round, places);
    const moves: Promise<void>[] = [];
    let needsPlan = false;
    let sent = 0;
    for (let other = 0; other < size; other++) {
      if (other === rank) continue;
      const payload = openings[other]?.payload;
      const move = payload && mover.fill(output, places[other].offset, places[other].length, payload);
      if (move) moves.push(move);
      needsPlan ||= !payload || this.isDeferred(request, other);
      sent += sends[other].length;
    }
    const rest = needsPlan
      ? this.moveDeferred(round, openings, output, places)
      : mover.copy(input, output, sends[rank], places[rank]);
    if (rest) moves.push(rest);

    const stats = {
      algorithm: 'direct',
      steps: request.rounds,
      transferredBytes: sent * elementBytes(input.dtype),
    } as const;
    const result = { output: output.data, stats, counts: lengths.map((length) => length / rowLength) };
    if (moves.length === 0) turn.finish(present(result), input.byteLength);
    else turn.finishWith(Promise.all(moves).then(() => present(result)));
  }

  /** The plan also copies the block that this rank keeps. */
  private moveDeferred({ request, turn }: Round, openings: Arrivals['openings'], output: View, places: Block[]) {
    const { group } = this;
    const others = othersAfter(group.rank, group.size);
    const to = others.filter((other) => this.isDeferred(request, other));
    const from = others.filter((other) => !openings[other]?.payload);
    const compile = () =>
      group.adapted.compile({
        plan: exchange(group, to, from),
        route: group.route,
        stream: group.stream(0),
        together: false,
      });
    const [{ input, sends }, { fingerprint }] = [request, turn];
    const { dtype } = input;
    const shape = {
      dtype,
      outputDtype: dtype,
      op: undefined,
      yields: false,
      blocks: blockTable(0, sends, places),
      fingerprint,
    };
    return turn.execute(cached(this.routines, `${to} ${from}`, compile, KEPT_ROUTINES)(shape)(input, output), true);
  }

  /** Holds what was learned against what the caller said, before anything is allocated or written. */
  private outputFor({ request, turn, device }: Round, places: Block[]): View {
    const { group } = this;
    const { rank } = group;
    const { input, output, expected, offsets, rowLength, sends } = request;
    const mismatch = (text: string, ranks: number[]) =>
      group.error('MISMATCH', `call ${turn.call}, ${describe(request.descriptor)}: ${text}`, [...new Set(ranks)]);
    const from = expected ? places.findIndex(({ length }, source) => length !== expected[source]) : -1;
    if (expected && from >= 0) {
      const [sent, due] = [places[from].length / rowLength, expected[from] / rowLength];
      throw mismatch(`rank ${from} sends ${sent} to rank ${rank}, which expects ${due}`, [from, rank]);
    }
    if (offsets && collide(places))
      throw mismatch(`the blocks sent to rank ${rank} overlap at its recvOffsets`, [rank]);
    const length = extentOf(places);
    if (!output) {
      checkLearnedSize(group, length * elementBytes(input.dtype));
      return newViewLike(input, length, device);
    }
    if (length > output.length) {
      throw mismatch(`rank ${rank} is sent ${length} elements, and its output holds ${output.length}`, [rank]);
    }
    if (sends[rank].length > 0 && overlaps(input, output) && !isInPlace(input, output, sends[rank], places[rank])) {
      throw mismatch(`rank ${rank}'s data overlaps its output, but not at its own block`, [rank]);
    }
    return output;
  }
}
