/** A plan is wrong. The message says where and how. */
export class PlanError extends Error {
  override readonly name = 'PlanError';
}

/** For each lane of each rank, how many of its steps are known to have happened. */
export type Clock = Uint32Array;

/** A lane at some point of its run. */
interface Moment {
  readonly lane: number;
  readonly clock: Clock;
}

interface Access {
  readonly lane: number;
  readonly time: number;
}

/** One element of a buffer. It refuses two accesses, one of them a write, that nothing puts in order. */
export class Cell {
  private written: Access | undefined;
  private reads: Access[] = [];

  constructor(
    private readonly name: string,
    public value: string | undefined,
  ) {}

  read(now: Moment): string {
    this.follow(this.written, now);
    if (this.value === undefined) throw new PlanError(`it reads ${this.name}, which is unwritten`);
    this.reads.push(accessAt(now));
    return this.value;
  }

  write(now: Moment, value: string): void {
    for (const earlier of [this.written, ...this.reads]) this.follow(earlier, now);
    [this.value, this.written, this.reads] = [value, accessAt(now), []];
  }

  private follow(earlier: Access | undefined, { clock }: Moment): void {
    if (earlier && clock[earlier.lane] < earlier.time)
      throw new PlanError(`it races with another lane for ${this.name}`);
  }
}

const accessAt = ({ lane, clock }: Moment): Access => ({ lane, time: clock[lane] });

export function learn(clock: Clock, from: Clock): void {
  for (let lane = 0; lane < clock.length; lane++) if (from[lane] > clock[lane]) clock[lane] = from[lane];
}
