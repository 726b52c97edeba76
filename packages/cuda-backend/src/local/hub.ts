import type { Bound, Fault, Work } from '@ccl/core/backend';
import { deferred, Fifo, lower } from '@ccl/core/internal';
import type { Flight } from '../gpu/flight.js';
import type { Gpu } from '../gpu/gpu.js';
import { settlesEarly, streamsOf } from '../gpu/ordering.js';
import { Cancelled } from '../gpu/track.js';
import { checkMemory, faultOf } from '../step.js';
import type { Entrant, Part } from './dataflow.js';
import type { Launcher } from './launcher.js';

/** A part, with the queues that tie it to other ranks' parts. A queue's number is negative where the part reads it. */
interface Attached extends Part {
  readonly ties: ReadonlyMap<number, ReadonlySet<number>>;
}

interface Started extends Entrant {
  readonly part: Attached;
  readonly call: number;
  /** Where it waits. */
  readonly queue: Fifo<Started>;
  readonly settle: (fault: Fault | undefined) => void;
  launched: boolean;
}

/** A call that is on the GPUs. */
interface Running {
  readonly ranks: readonly number[];
  readonly ended: Promise<unknown>;
  readonly flight: Flight;
}

/** Brings together the parts of each call among the ranks of one process, and launches it when the last arrives. */
export class Hub {
  /** For each rank and stream, the work that has been started and is not yet on the GPUs. */
  private readonly waiting: Map<number, Fifo<Started>>[];
  private readonly running = new Set<Running>();
  private readonly woken = new Fifo<Started>();
  private attached = 0;
  private matching = false;
  /** The ranks that have met a fault, and are yet to be cancelled. */
  private readonly halted = new Set<number>();

  constructor(
    private readonly gpus: readonly Gpu[],
    private readonly launcher: Launcher,
  ) {
    this.waiting = gpus.map(() => new Map());
  }

  bind(rank: number, work: Work): Bound {
    const program = lower(work, Number.MAX_SAFE_INTEGER);
    const ties = new Map<number, Set<number>>();
    for (const { from, to } of program.lanes.flatMap(({ steps }) => steps)) {
      for (const port of [...from, ...to].filter(({ kind }) => kind === 'queue')) {
        ties.set(
          port.peer,
          (ties.get(port.peer) ?? new Set<number>()).add(to.includes(port) ? port.queue : ~port.queue),
        );
      }
    }
    return (input, output) => {
      for (const memory of [input, output]) checkMemory(memory, this.gpus);
      const part = { id: this.attached++, rank, gpu: this.gpus[rank], work, program, input, output, ties };
      return (call, orderings) =>
        new Promise((settle) => {
          const queue = this.waiting[rank].get(work.stream) ?? new Fifo();
          this.waiting[rank].set(work.stream, queue);
          queue.push({ part, orderings, call, queue, settle, launched: false });
          if (queue.length === 1) this.wake(queue.first as Started);
        });
    };
  }

  async cancel(ranks: readonly number[]): Promise<void> {
    for (const rank of ranks) this.waiting[rank].clear();
    const own = [...this.running].filter((running) => running.ranks.some((rank) => ranks.includes(rank)));
    // A call that waits for no caller's stream is soon over, and the other ranks may as well have its result.
    await Promise.all(own.map(({ flight, ended }) => (flight.charter.isGuarded ? flight.cancel() : ended)));
    for (const running of own) this.running.delete(running);
    for (const rank of ranks) this.halted.delete(rank);
  }

  private wake(first: Started): void {
    this.woken.push(first);
    if (this.matching) return;
    this.matching = true;
    for (let next = this.woken.shift(); next; next = this.woken.shift()) {
      const all = this.isDue(next) ? this.partnersOf(next) : undefined;
      if (all) this.launch(all.sort((a, b) => a.part.rank - b.part.rank));
    }
    this.matching = false;
  }

  private isDue({ launched, queue, part: { rank, work } }: Started): boolean {
    return !launched && !this.halted.has(rank) && this.waiting[rank].get(work.stream) === queue;
  }

  /** All the parts that are tied to `first`, directly or not, if they have all arrived and agree. */
  private partnersOf(first: Started): Started[] | undefined {
    const all = new Set([first]);
    for (const own of all) {
      let complete = true;
      for (const [peer, queues] of own.part.ties) {
        const other = this.counterpart(own.part.rank, peer, queues);
        if (other && (other.call !== own.call || other.part.work.fingerprint !== own.part.work.fingerprint)) {
          this.halted.add(own.part.rank);
          own.settle({ code: 'MISMATCH', message: 'a peer has started another call', peer, call: other.call >>> 0 });
          return undefined;
        }
        if (other) all.add(other);
        else complete = false;
      }
      if (!complete) return undefined;
    }
    return [...all];
  }

  private counterpart(rank: number, peer: number, queues: ReadonlySet<number>): Started | undefined {
    for (const { first } of this.waiting[peer].values()) {
      const theirs = first && this.isDue(first) ? first.part.ties.get(rank) : undefined;
      for (const queue of theirs ? queues : []) if (theirs?.has(~queue)) return first;
    }
    return undefined;
  }

  private launch(all: readonly Started[]): void {
    for (const started of all) started.launched = true;
    const ranks = all.map(({ part }) => part.rank);
    const fail = (error: unknown) => {
      for (const rank of ranks) this.halted.add(rank);
      return faultOf(error);
    };
    try {
      const flight = this.launcher.start(all);
      const outcome = deferred<Fault | undefined>();
      const ended = this.fly(all, flight, outcome.promise).then(
        () => outcome.resolve(undefined),
        async (error) => {
          if (error instanceof Cancelled) return;
          const fault = fail(error);
          await flight.cancel();
          outcome.resolve(fault);
        },
      );
      const running = { ranks, ended, flight };
      this.running.add(running);
      outcome.promise.then((fault) => {
        this.running.delete(running);
        for (const { settle } of all) settle(fault);
      });
    } catch (error) {
      const fault = fail(error);
      for (const { settle } of all) settle(fault);
    }
  }

  private async fly(all: readonly Started[], flight: Flight, outcome: Promise<Fault | undefined>): Promise<void> {
    const staging = this.launcher.enqueue(
      all.map(({ part }) => part),
      flight,
    );
    if (staging) await staging;
    const finished = flight.end();
    for (const { orderings, settle } of all) {
      if (!settlesEarly(orderings)) continue;
      flight.detach(streamsOf(orderings), outcome);
      settle(undefined);
    }
    this.advance(all);
    await finished;
  }

  /** Lets the ranks' next calls be put on the streams. */
  private advance(all: readonly Started[]): void {
    const heads = all.map(({ queue, part: { rank, work } }) => {
      queue.shift();
      if (queue.length === 0 && this.waiting[rank].get(work.stream) === queue) this.waiting[rank].delete(work.stream);
      return queue.first;
    });
    for (const head of heads) if (head) this.wake(head);
  }
}
