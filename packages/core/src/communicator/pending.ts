import { afterAnyTime } from '../backend/settings.js';
import type { Limits } from '../call/options.js';
import { CclError, type ErrorCode, reasonText } from '../errors.js';
import { onAbort } from './abort-signal.js';
import { CallPromise } from './call-promise.js';
import type { Group } from './group.js';
import { absenceText, type Roll, rollCallMs, type Whereabouts } from './roll-call.js';

/** What a pending call is waiting for. */
export interface Wait {
  text(): string;
  /** The ranks that it may still need. */
  peers(): readonly number[];
  /** Called once it has waited long enough to be worth asking the others about. */
  inquire?(): void;
  /** Who kept it from its deadline, given what every rank says of itself. The default blames `peers`. */
  blame?(answers: Whereabouts): readonly number[];
  /** Takes the call back, if no other rank has come to depend on it. */
  withdraw?(): boolean;
  /** Whether closing the communicator ends it, if it can be withdrawn. */
  readonly passive?: boolean;
}

const INQUIRE_AFTER_MS = 1000;
/** A collective with a shorter deadline than this still gives the others this long to say where they are. */
const LEAST_ANSWER_MS = 100;

/** A call that has not settled: its deadline, its signal and its promise. */
export class Pending<T = unknown> {
  private readonly outcome = CallPromise.create<T>();
  private readonly timeoutMs: number;
  private stopTimer: () => void;
  private stopListening: (() => void) | undefined;
  private rollCall: Roll | undefined;
  private ended = false;

  constructor(
    private readonly group: Group,
    readonly wait: Wait,
    private readonly limits: Limits,
    body: Promise<T>,
  ) {
    const { endpoint } = group;
    this.timeoutMs = limits.timeoutMs ?? endpoint.settings.timeoutMs;
    const firstMs = Math.min(INQUIRE_AFTER_MS, this.timeoutMs / 2);
    this.stopTimer = endpoint.after(firstMs, () => {
      wait.inquire?.();
      const lastMs = rollCallMs(this.timeoutMs);
      this.stopTimer = afterAnyTime(endpoint, this.timeoutMs - firstMs - lastMs, () => this.expireIn(lastMs));
    });
    group.pending.add(this);
    body.then(
      (value) => this.end() && this.outcome.resolve(value),
      (error) => this.failWith(error),
    );
    if (group.world.failure) this.interrupt();
    else if (limits.signal?.aborted) this.abort();
    else if (limits.signal) this.stopListening = onAbort(limits.signal, this.abort);
  }

  get promise(): Promise<T> {
    return this.outcome.promise;
  }

  /** Rejects with the world's failure, once the buffers are released. */
  interrupt(): void {
    const { group } = this;
    if (this.end()) group.world.released.then(() => this.outcome.reject(group.failureError(), group.world.observe));
  }

  /** Ends only this call, if it can be taken back. */
  withdraw(code: ErrorCode, message: string, ranks: readonly number[] = []): boolean {
    if (!this.wait.withdraw?.()) return false;
    if (this.end()) this.outcome.reject(this.group.error(code, message, ranks));
    return true;
  }

  private readonly abort = (): void => {
    const { rank } = this.group;
    this.stop('ABORTED', `rank ${rank} aborted ${this.wait.text()}: ${reasonText(this.limits.signal?.reason)}`, [rank]);
  };

  private expireIn(ms: number): void {
    const { group, wait } = this;
    this.rollCall = group.rollCall.ask(wait.blame ? group.others() : wait.peers());
    const { answers } = this.rollCall;
    this.stopTimer = group.endpoint.after(Math.max(ms, wait.blame ? LEAST_ANSWER_MS : 0), () => {
      const ranks = wait.blame?.(answers) ?? wait.peers();
      const cause = absenceText(ranks, answers) || 'every rank had arrived, and the data was still moving';
      this.stop(
        'TIMEOUT',
        `${wait.text()} on rank ${group.rank} did not finish within ${this.timeoutMs} ms: ${cause}`,
        ranks,
      );
    });
  }

  private stop(code: ErrorCode, message: string, ranks: readonly number[]): void {
    if (!this.withdraw(code, message, ranks)) this.group.fail(code, message, ranks);
  }

  /** The others are counting on a call that has begun, so whatever its body throws ends them all. */
  private failWith(error: unknown): void {
    const { group } = this;
    if (error instanceof CclError && error.ranks.length > 0) group.fail(error.code, error.message, error.ranks);
    else {
      const code = error instanceof CclError ? error.code : 'PEER_LOST';
      group.fail(code, `${this.wait.text()} failed on rank ${group.rank}: ${reasonText(error)}`, [group.rank]);
    }
  }

  private end(): boolean {
    if (this.ended) return false;
    this.ended = true;
    this.stopTimer();
    this.stopListening?.();
    this.rollCall?.close();
    this.group.pending.delete(this);
    this.group.onProgress();
    return true;
  }
}
