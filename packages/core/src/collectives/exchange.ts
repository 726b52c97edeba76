import { exchange } from '../algorithms/direct.js';
import { describe } from '../backend/descriptor.js';
import type { Compiled } from '../backend/endpoint.js';
import { kept, type Payload } from '../backend/envelope.js';
import type { Messages } from '../backend/message.js';
import { cached } from '../cached.js';
import { freeingOnFailure } from '../call/allocations.js';
import { learnedFootprint } from '../call/footprint.js';
import { checkLearned, type LearnedName, misfitOf, placeBlocks } from '../call/learned.js';
import { type LearnedRequest, sum } from '../call/request.js';
import type { CountedResult } from '../call/results.js';
import { ANY } from '../call/transfer.js';
import { newViewLike, type View } from '../call/view.js';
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

/** One call, as this rank and the others open it. Their openings may come before this rank has issued it. */
class Round implements Queued<Round> {
  order = 0;
  previous: Round | undefined = undefined;
  next: Round | undefined = undefined;
  openings: (Opening | undefined)[] = NO_OPENINGS;
  arrived = 0;
  /** These are set when this rank issues the call. */
  request!: LearnedRequest;
  turn!: Turn;
  device!: Device;
  history!: bigint;
  present!: (result: CountedResult) => unknown;

  /** `tag` is the low 32 bits of the call's number. */
  constructor(readonly tag: number) {}
}

const NO_OPENINGS: never[] = [];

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
  private readonly rounds = new MatchQueues<Round>();

  constructor(
    { group, messenger }: Omit<Basics, 'calls'>,
    private readonly sequence: Sequence,
    private readonly mover: Mover,
  ) {
    [this.group, this.messenger] = [group, messenger];
    messenger.on('counts', (from, envelope, payload) => {
      const round = this.roundOf(envelope.call);
      if (round.openings[from]) throw new CclError('PROTOCOL', `rank ${from} opened a call twice`);
      if (round.arrived++ === 0) round.openings = new Array(group.size);
      // The last opening goes from its link straight into place.
      const isLast = round.arrived === group.size - 1 && round.turn !== undefined;
      round.openings[from] = { envelope, payload: isLast ? payload : kept(payload) };
      if (isLast) this.onComplete(round);
    });
  }

  issue(name: LearnedName, data: unknown, options: unknown): Promise<CountedResult> {
    const { group } = this;
    try {
      return group.refusal() ?? this.startChecked(checkLearned(name, data, options, group));
    } catch (error) {
      return this.sequence.refuse(name, error);
    }
  }

  /** `device` allocates the output, if the call has none. */
  start<T>(request: LearnedRequest, present: (result: CountedResult) => T, device = this.group.device): Promise<T> {
    return this.sequence.startStaged<T>(request.descriptor, request.limits, (turn) => {
      const round = this.roundOf(turn.call >>> 0);
      round.request = request;
      round.turn = turn;
      round.device = device;
      round.history = this.sequence.history.toBigInt();
      round.present = present;
      this.open(round);
    });
  }

  private startChecked(request: LearnedRequest): Promise<CountedResult> {
    const needsNoFreeing = request.output !== undefined || isTypedArray(request.input.data);
    return needsNoFreeing && !this.group.inspector
      ? this.start(request, asItIs)
      : this.startHeld(request, needsNoFreeing);
  }

  private startHeld(request: LearnedRequest, needsNoFreeing: boolean): Promise<CountedResult> {
    const { group } = this;
    const start = () =>
      needsNoFreeing
        ? this.start(request, asItIs)
        : freeingOnFailure((allocations) => this.start(request, asItIs, allocations.on(group.device)));
    return group.hold(() => learnedFootprint(request), start);
  }

  private open(round: Round): void {
    const { rank, size } = this.group;
    const { request, history, tag: call } = round;
    const { input, sends } = request;
    for (let distance = 1; distance < size; distance++) {
      const to = (rank + distance) % size;
      const counts = new Array<number>(size);
      for (let owner = 0; owner < size; owner++) counts[owner] = owner === to ? sends[to].length : 0;
      const envelope = { type: 'counts', call, fingerprint: history, dtype: input.dtype, counts } as const;
      this.messenger.send(to, envelope, this.isDeferred(round, to) ? undefined : excerptOf(input, sends[to]));
    }
    if (round.arrived === size - 1) this.onComplete(round);
  }

  private isDeferred({ request: { input, sends }, turn }: Round, to: number): boolean {
    const bytes = sends[to].length * elementBytes(input.dtype);
    return bytes > 0 && !this.mover.fitsEnvelope(input, turn.orderings, bytes);
  }

  private roundOf(call: number): Round {
    let round = this.rounds.first(ANY, call);
    if (!round) {
      round = new Round(call);
      this.rounds.add(ANY, round);
    }
    return round;
  }

  /** A payload that is still in its link must be taken at once. Without such links, other deliveries go first. */
  private onComplete(round: Round): void {
    if (this.group.endpoint.envelopes) this.conclude(round);
    else this.concludeLater(round);
  }

  private concludeLater(round: Round): void {
    queueMicrotask(() => this.conclude(round));
  }

  private conclude(round: Round): void {
    this.rounds.remove(ANY, round);
    try {
      const lengths = this.lengthsIn(round);
      if (lengths && !this.group.world.failure) this.deliver(round, lengths);
    } catch (error) {
      round.turn.pending.fail(error);
    }
  }

  /** What comes from each rank, unless some opening is for another call. */
  private lengthsIn({ request, turn, history, openings }: Round): number[] | undefined {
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

  private deliver(round: Round, lengths: number[]): void {
    const { mover } = this;
    const { rank, size } = this.group;
    const { request, turn, present, openings } = round;
    const { input, sends, rowLength } = request;
    const places = placeBlocks(lengths, request.offsets);
    const output = this.outputFor(round, places);
    const moves: Promise<void>[] = [];
    let needsPlan = false;
    let sent = 0;
    for (let other = 0; other < size; other++) {
      if (other === rank) continue;
      const payload = openings[other]?.payload;
      const move = payload && mover.fill(output, places[other].offset, places[other].length, payload, turn.orderings);
      if (move) moves.push(move);
      needsPlan ||= !payload || this.isDeferred(round, other);
      sent += sends[other].length;
    }
    const rest = needsPlan
      ? this.moveDeferred(round, output, places)
      : mover.copy(input, output, turn.orderings, sends[rank], places[rank]);
    if (rest) moves.push(rest);

    const stats = {
      algorithm: 'direct',
      steps: request.descriptor.call === 'allToAllV' ? size - 1 : Math.min(size - 1, 1),
      transferredBytes: sent * elementBytes(input.dtype),
    } as const;
    for (let from = 0; from < size; from++) lengths[from] /= rowLength;
    const result = { output: output.data, stats, counts: lengths };
    if (moves.length === 0) turn.finish(present(result), input.byteLength);
    else this.finishAfter(moves, round, result);
  }

  private finishAfter(moves: Promise<void>[], { turn, present }: Round, result: CountedResult): void {
    turn.finishWith(Promise.all(moves).then(() => present(result)));
  }

  /** The plan also copies the block that this rank keeps. */
  private moveDeferred(round: Round, output: View, places: Block[]) {
    const { group } = this;
    const { request, turn, openings } = round;
    const others = othersAfter(group.rank, group.size);
    const to = others.filter((other) => this.isDeferred(round, other));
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

  private outputFor({ request, turn, device }: Round, places: Block[]): View {
    const { group } = this;
    const { input, output, descriptor } = request;
    const misfit = misfitOf(request, places, group.rank);
    if (misfit)
      throw group.error('MISMATCH', `call ${turn.call}, ${describe(descriptor)}: ${misfit.text}`, misfit.ranks);
    if (output) return output;
    const length = extentOf(places);
    checkLearnedSize(group, length * elementBytes(input.dtype));
    return newViewLike(input, length, device);
  }
}
