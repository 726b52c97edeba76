import { type Form, type Lane, type PeerOperand, queuesOf, type Work } from '@ccl/core/backend';
import { CHANNELS, elementBytes, Fifo, formTypesOf } from '@ccl/core/internal';
import type { Agenda } from './agenda.js';
import type { Flow, Network, Tuning } from './network.js';
import type { Sent, StepTracer } from './step-tracer.js';
import { tuningOf } from './tuning.js';

interface Arrival extends Flow {
  readonly trace: Sent | undefined;
  next: Arrival | undefined;
}

/** A large job has very many, so each is one object, and its arrivals are a linked list. */
interface Pipe {
  first: Arrival | undefined;
  last: Arrival | undefined;
  /** A folded job can have several. */
  readers: Cursor[] | undefined;
}

/** One rank's work on its way through virtual time. */
interface Passage {
  readonly work: Work;
  readonly rank: number;
  readonly tuning: Tuning;
  readonly bytesPerElement: Record<Form, number>;
  readonly done: () => void;
  lanesLeft: number;
  endUs: number;
  cancelled: boolean;
}

/** A lane's place in its steps. As a flow, it is when the data of that step is at hand. */
interface Cursor extends Flow {
  readonly passage: Passage;
  readonly lane: Lane;
  readonly index: number;
  readonly followers: Cursor[];
  readonly received: Sent[];
  step: number;
  operand: number;
  /** When its last step ended. */
  freeUs: number;
}

const isPeer = (operand: object) => 'peer' in operand;

/** Executes plans on sizes alone, to find when each ends. A rank's works of one stream run one after another. */
export class Timeline {
  private readonly pipes = new Map<number, Pipe>();
  private readonly woken: Cursor[] = [];
  private readonly streams = new Map<number, Map<number, Fifo<Passage>>>();

  /** `period` is the network's. */
  constructor(
    private readonly agenda: Agenda,
    private readonly network: Network,
    private readonly tracer?: StepTracer,
    private readonly period?: number,
  ) {}

  /** Calls `done` at the moment at which the work ends. */
  start(work: Work, done: () => void): void {
    const rank = work.route.members[work.route.rank];
    const { input, partial, result } = formTypesOf(work);
    const bytesPerElement = {
      input: elementBytes(input),
      partial: elementBytes(this.network.hardware.library === 'nccl' ? input : partial),
      result: elementBytes(result),
    };
    const passage = {
      work,
      rank,
      tuning: tuningOf(work, this.network),
      bytesPerElement,
      done,
      lanesLeft: 0,
      endUs: 0,
      cancelled: false,
    };
    const streams = this.streams.get(rank) ?? new Map<number, Fifo<Passage>>();
    const queue = streams.get(work.stream) ?? new Fifo();
    this.streams.set(rank, streams.set(work.stream, queue));
    queue.push(passage);
    if (queue.length === 1) this.begin(passage);
  }

  cancel(rank: number): void {
    for (const { first } of this.streams.get(rank)?.values() ?? []) if (first) first.cancelled = true;
    this.streams.delete(rank);
  }

  /** Empties the pipes by which `peers` write to a rank's context. */
  discard(rank: number, context: number, peers: readonly number[]): void {
    for (const queue of queuesOf(context)) for (const peer of peers) this.pipes.delete(this.keyOf(peer, rank, queue));
  }

  /** Runs to the end. Where nodes are not quite alike, a pipe can lack the image of a transfer, and is let off. */
  finishFolded(): void {
    // A pipe between nodes has an odd key. Those within a node fill by themselves once the others do.
    const starved = () => [...this.pipes].filter(([key, { readers }]) => key % 2 === 1 && readers);
    for (this.agenda.finish(); starved().length > 0; this.agenda.finish()) {
      const { nowUs } = this.agenda;
      for (const [, pipe] of starved())
        this.fill(pipe, { headUs: nowUs, tailUs: nowUs, trace: undefined, next: undefined });
      this.wakeReaders();
    }
  }

  private begin(passage: Passage): void {
    const { nowUs } = this.agenda;
    const { hardware, hosts } = this.network;
    const { lanes } = passage.work.plan;
    const cursors = lanes.map(
      (lane, index): Cursor => ({
        passage,
        lane,
        index,
        followers: [],
        received: [],
        step: 0,
        operand: 0,
        headUs: nowUs,
        tailUs: nowUs,
        freeUs: nowUs,
      }),
    );
    passage.lanesLeft = lanes.length;
    passage.endUs =
      nowUs + (passage.work.together ? hardware.launchUs * Math.min(hardware.devicesPerNode, hosts.length) : 0);
    for (const cursor of cursors) cursors[cursor.lane.follows ?? -1]?.followers.push(cursor);
    for (const cursor of cursors) if (cursor.lane.follows === undefined) this.advance(cursor, false);
  }

  private resume(cursor: Cursor): void {
    this.agenda.at(cursor.headUs, () => this.advance(cursor, true));
  }

  /** Only sends must happen in the order of time, so a lane takes in all that it can at once, and stops at one of those. */
  private advance(cursor: Cursor, maySend: boolean): void {
    const { passage, lane } = cursor;
    if (passage.cancelled) return;
    for (; cursor.step < lane.steps.length; cursor.step++, cursor.operand = 0) {
      if (!this.receive(cursor)) return;
      if ((!maySend || cursor.headUs > this.agenda.nowUs) && lane.steps[cursor.step].to.some(isPeer)) {
        this.resume(cursor);
        return;
      }
      this.send(cursor);
    }
    for (const follower of cursor.followers)
      this.advance(Object.assign(follower, { headUs: cursor.headUs, tailUs: cursor.tailUs }), false);
    passage.endUs = Math.max(passage.endUs, cursor.tailUs);
    if (--passage.lanesLeft === 0) this.agenda.at(passage.endUs, () => this.end(passage));
  }

  /** Takes in the step's sources, and says whether all were there. */
  private receive(cursor: Cursor): boolean {
    const { from } = cursor.lane.steps[cursor.step];
    const { route } = cursor.passage.work;
    for (; cursor.operand < from.length; cursor.operand++) {
      const operand = from[cursor.operand];
      if (!('peer' in operand)) continue;
      const pipe = this.pipe(route, operand.peer, route.rank, operand);
      const arrival = pipe.first;
      if (!arrival) {
        pipe.readers = pipe.readers ? [...pipe.readers, cursor] : [cursor];
        return false;
      }
      pipe.first = arrival.next;
      if (!pipe.first) pipe.last = undefined;
      cursor.headUs = Math.max(cursor.headUs, arrival.headUs);
      cursor.tailUs = Math.max(cursor.tailUs, arrival.tailUs);
      if (arrival.trace) cursor.received.push(arrival.trace);
    }
    return true;
  }

  private send(cursor: Cursor): void {
    const { work, rank, tuning, bytesPerElement } = cursor.passage;
    const { route, blocks } = work;
    const step = cursor.lane.steps[cursor.step];
    const sent: Sent[] | undefined = this.tracer && [];
    let endUs = cursor.tailUs;
    for (const operand of step.to) {
      if (!('peer' in operand)) continue;
      const [to, bytes] = [route.members[operand.peer], blocks[step.block].length * bytesPerElement[operand.holds]];
      const { headUs, tailUs, sentUs } = this.network.send(rank, to, bytes, cursor, tuning);
      const trace = sent && { from: rank, to, bytes };
      if (trace) sent?.push(trace);
      endUs = Math.max(endUs, sentUs);
      this.fill(this.pipe(route, route.rank, operand.peer, operand), { headUs, tailUs, trace, next: undefined });
    }
    if (sent) {
      const span = { startUs: Math.max(cursor.freeUs, Math.min(cursor.headUs, endUs)), endUs };
      this.tracer?.step({ rank, lane: cursor.index, step, ...span }, cursor.received.splice(0), sent);
    }
    cursor.tailUs = endUs;
    cursor.freeUs = endUs;
    this.wakeReaders();
  }

  /** They wait until the sender's step has been traced. */
  private wakeReaders(): void {
    if (this.woken.length > 0) for (const reader of this.woken.splice(0)) this.advance(reader, false);
  }

  private fill(pipe: Pipe, arrival: Arrival): void {
    if (pipe.last) pipe.last.next = arrival;
    else pipe.first = arrival;
    pipe.last = arrival;
    const reader = pipe.readers?.shift();
    if (pipe.readers?.length === 0) pipe.readers = undefined;
    if (reader) this.woken.push(reader);
  }

  private end(passage: Passage): void {
    if (passage.cancelled) return;
    const streams = this.streams.get(passage.rank);
    const queue = streams?.get(passage.work.stream);
    queue?.shift();
    if (queue?.first) this.begin(queue.first);
    else streams?.delete(passage.work.stream);
    passage.done();
  }

  private keyOf(from: number, to: number, queue: number): number {
    const { hosts } = this.network;
    const span = this.period ?? hosts.length;
    return 2 * ((queue * span + (from % span)) * span + (to % span)) + Number(hosts[from] !== hosts[to]);
  }

  private pipe({ members, contexts }: Work['route'], writer: number, reader: number, { channel }: PeerOperand): Pipe {
    const key = this.keyOf(members[writer], members[reader], contexts[reader] * CHANNELS + channel);
    let pipe = this.pipes.get(key);
    if (!pipe) {
      pipe = { first: undefined, last: undefined, readers: undefined };
      this.pipes.set(key, pipe);
    }
    return pipe;
  }
}
