/** One piece of work on the device. It runs only after `after`, and otherwise as late as it can. */
export interface Task {
  readonly after: Task[];
  readonly action?: (() => void) | undefined;
  done: boolean;
}

/** The test driver's device: it does nothing until asked, and then picks any work that CUDA's rules allow. */
export class TestStreams {
  /** A fault in a kernel, which every later call on the device reports. */
  sticky: unknown;
  private pending: Task[] = [];
  private picks = 0;

  /** Each pick takes the next entry of `schedule`, in a cycle, and counts back from the newest task that can run. */
  constructor(private readonly schedule: readonly number[]) {}

  add(after: (Task | undefined)[], action?: () => void): Task {
    const task = { after: after.filter((earlier) => earlier !== undefined), action, done: false };
    this.pending.push(task);
    return task;
  }

  /** Runs tasks until `goal` is done or `most` have run. */
  runToward(goal: Task | undefined, most = Infinity): boolean {
    for (let ran = 0; goal && !goal.done && ran < most; ran++) {
      const ready = this.pending.filter(({ after }) => after.every(({ done }) => done));
      const task = ready[ready.length - 1 - (this.pick() % ready.length)];
      try {
        task.action?.();
      } catch (error) {
        this.sticky ??= error;
      }
      task.done = true;
      task.after.length = 0;
      this.pending = this.pending.filter((other) => other !== task);
    }
    if (this.sticky) throw this.sticky;
    return goal?.done ?? true;
  }

  pick(): number {
    return this.schedule[this.picks++ % this.schedule.length] ?? 0;
  }
}
