import { cached, deferred } from '@ccl/core/internal';
import type { Task } from '../step.js';
import { overlap } from './lending.js';

/** How many runs of one line may be on the GPU at a time. Each holds events and staging memory. */
const MOST_UNFINISHED = 32;

/** A run's place in its line. */
export class Turn {
  /** To be resolved once all its work is on the streams. */
  readonly enqueued = deferred();
  readonly ended = deferred();
  /** Resolves once it has ended, and all before it in its line have. */
  readonly cleared: Promise<unknown>;

  constructor(
    readonly task: Task,
    previous: Turn | undefined,
    /** What it must wait for before it starts. */
    readonly blockers: readonly Promise<unknown>[],
  ) {
    this.cleared = previous ? previous.cleared.then(() => this.ended.promise) : this.ended.promise;
  }
}

const collide = (a: Task, b: Task) =>
  overlap(a.output, b.output) || overlap(a.input, b.output) || overlap(a.output, b.input);

/**
 * Keeps the runs of one of core's streams in order. A run may have to wait for its caller's stream before it can send
 * to another host, so each caller's stream has a line of its own, and other lines wait for it only on the same buffers.
 */
export class Turns {
  private readonly lines = new Map<bigint | undefined, Turn[]>();

  take(task: Task, stream: bigint | undefined): Turn {
    const own = cached(this.lines, stream, (): Turn[] => [], Infinity);
    const blockers = [own.at(-1)?.enqueued.promise, own.at(-MOST_UNFINISHED)?.cleared];
    for (const line of this.lines.values())
      if (line !== own) blockers.push(line.findLast((other) => collide(task, other.task))?.enqueued.promise);
    const turn = new Turn(
      task,
      own.at(-1),
      blockers.filter((blocker) => blocker !== undefined),
    );
    own.push(turn);
    turn.cleared.then(() => {
      own.shift();
      if (own.length === 0) this.lines.delete(stream);
    });
    return turn;
  }
}
