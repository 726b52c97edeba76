import { type Deferred, deferred, Fifo } from '@ccl/core/internal';
import type { Launch } from '../driver.js';
import type { Gpu } from './gpu.js';

/** How many launches a track remembers before it looks whether the oldest has finished. */
const REMEMBERED_LAUNCHES = 8;

/** What is thrown at work that goes on after its call has been cancelled. */
export class Cancelled {}

/** The events on either side of a guarded launch. */
interface Bracket {
  readonly before: bigint;
  after?: bigint;
}

/** One call's work on one stream. */
export class Track {
  private isCancelled = false;
  /** Set once it has waited for a peer. */
  private released: Deferred | undefined;
  private readonly guard: bigint;
  private readonly launches = new Fifo<Bracket>();

  constructor(
    readonly gpu: Gpu,
    readonly stream: bigint,
    isGuarded: boolean,
  ) {
    this.guard = isGuarded ? gpu.takeGuard() : 0n;
  }

  launch(launch: Launch): void {
    const { gpu, stream, guard, launches } = this;
    this.check();
    const bracket: Bracket | undefined = guard ? { before: gpu.record(stream) } : undefined;
    if (bracket) launches.push(bracket);
    gpu.driver.launch(gpu.index, stream, launch, guard);
    if (bracket) bracket.after = gpu.record(stream);
    if (launches.length > REMEMBERED_LAUNCHES && this.hasHappened(launches.first?.after)) this.forgetLaunch();
  }

  wait(event: bigint): void {
    this.check();
    this.gpu.driver.wait(this.gpu.index, this.stream, event);
  }

  /** Waits for an event of another process, which may die first. */
  waitForPeer(event: bigint): void {
    this.wait(event);
    if (this.released) return;
    this.released = deferred();
    this.gpu.stalls.add(this.released.promise);
  }

  /** Waits for what is now on another track. */
  follow(other: Track): void {
    if (other === this) return;
    const event = other.gpu.record(other.stream);
    this.wait(event);
    other.gpu.recycle(event);
  }

  /** Resolves once what is now on it is done. */
  async finished(): Promise<void> {
    this.check();
    await this.gpu.finished(this.stream);
    this.check();
  }

  check(): void {
    if (this.isCancelled) throw new Cancelled();
  }

  /** Takes no more work. Once this resolves, a guarded kernel that has not started will do nothing. */
  async cancel(): Promise<void> {
    this.isCancelled = true;
    if (this.guard) await this.gpu.raiseGuard(this.guard);
  }

  /** Whether a guarded kernel has started and not finished. */
  isRunning(): boolean {
    return (
      this.launches.find(({ before, after }) => this.hasHappened(before) && !this.hasHappened(after)) !== undefined
    );
  }

  /** Its work must be done. */
  release(): void {
    this.released?.resolve();
    if (this.gpu.closed) return;
    while (this.launches.length > 0) this.forgetLaunch();
    if (this.guard) this.gpu.returnGuard(this.guard, this.isCancelled);
  }

  private hasHappened(event: bigint | undefined): boolean {
    return event !== undefined && this.gpu.driver.hasHappened(this.gpu.index, event);
  }

  private forgetLaunch(): void {
    const { before, after } = this.launches.shift() as Bracket;
    this.gpu.recycle(before);
    if (after !== undefined) this.gpu.recycle(after);
  }
}
