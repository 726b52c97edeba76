import { setTimeout as sleep } from 'node:timers/promises';
import { CclError } from '@ccl/core';
import { afterLong, reasonText, runningTimeMs } from '@ccl/core/internal';
import { addressText } from '../launch/address.js';
import type { Place } from '../launch/config.js';
import { startUpError } from '../launch/environment.js';
import { warnOnce } from '../warnings.js';
import type { Channel } from './channel.js';
import { dial } from './dial.js';
import { UnprovedRefusal } from './handshake.js';

/** The server knows who is missing, so it gets this long past the deadline to say so. */
const VERDICT_MS = 1000;
const LONGEST_RETRY_MS = 500;
/** Each port gets this start on the next, so that most jobs never call at a port that is not theirs. */
const SPARE_PORT_MS = 250;
/** How long a rank goes on asking when it is refused by something that does not prove the token. */
export const DOUBT_MS = 3000;

/** One rank's search for the server. `stop` fires when it has ended at any port. */
interface Search {
  readonly timeoutMs: number;
  readonly deadline: number;
  readonly stop: AbortSignal;
}

/** A rank's end of the rendezvous. */
export class BootstrapClient {
  /** The server's next word. It is always being waited for, since a failure can come at any time. */
  private next: Promise<unknown[]>;

  private constructor(
    private readonly channel: Channel,
    private readonly hosted: boolean,
    private readonly stopDeadline: () => void,
  ) {
    this.next = this.listen();
  }

  /** Looks for the server on each port that it may have taken. */
  static async join(place: Place, timeoutMs: number): Promise<BootstrapClient> {
    const ports = [place.address.port, ...(place.sparePorts ?? [])];
    const search = new AbortController();
    const deadline = runningTimeMs() + timeoutMs;
    // Time in which this process is stopped is left out only while a timer runs.
    const stopTimer = afterLong(Infinity, () => {});
    try {
      return await Promise.race(
        ports.map(async (port, index) => {
          if (index > 0) await sleep(index * SPARE_PORT_MS, undefined, { signal: search.signal });
          return BootstrapClient.joinAt(port, place, { timeoutMs, deadline, stop: search.signal });
        }),
      );
    } finally {
      search.abort();
      stopTimer();
    }
  }

  /** Keeps trying until the deadline, since ranks start in any order and a name may resolve late. */
  private static async joinAt(
    port: number,
    place: Place,
    { timeoutMs, deadline, stop }: Search,
  ): Promise<BootstrapClient> {
    const { rank, size, credentials, hosted, sparePorts = [] } = place;
    const address = { host: place.address.host, port };
    const where = `the rendezvous at ${addressText(address)}`;
    const refusal = (cause: unknown) => `rank ${rank} cannot join ${where}: ${reasonText(cause)}`;
    let doubted: { refusal: UnprovedRefusal; untilMs: number } | undefined;
    for (let retryMs = 10; ; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
      const leftMs = Math.max(deadline - runningTimeMs(), 0);
      const expiry = new AbortController();
      const expire = () => expiry.abort(startUpError(`${where} did not answer within ${timeoutMs} ms`));
      const stopTimer = afterLong(leftMs + VERDICT_MS, expire);
      stop.addEventListener('abort', expire);
      // The server counts from when it is told, which is later than now if it was slow to answer.
      const hello = () => ({ rank, size, timeoutMs: Math.max(deadline - runningTimeMs(), 0) });
      try {
        return new BootstrapClient(await dial(address, credentials, hello, expiry.signal), hosted, stopTimer);
      } catch (error) {
        stopTimer();
        // Rank 0 passes over a port that another program has, if it has others to choose from.
        if (error instanceof CclError && (error.code === 'RENDEZVOUS' || sparePorts.length === 0))
          throw startUpError(refusal(error));
        if (error instanceof UnprovedRefusal) {
          if (!doubted)
            warnOnce(`${refusal(error)}. That may be a stranger's word, so it tries for ${DOUBT_MS / 1000} s more.`);
          doubted ??= { refusal: error, untilMs: runningTimeMs() + DOUBT_MS };
          if (runningTimeMs() >= doubted.untilMs) throw startUpError(refusal(error));
        }
        if (runningTimeMs() >= deadline && doubted) throw startUpError(refusal(doubted.refusal));
        if (runningTimeMs() >= deadline && port === place.address.port) {
          const cause = reasonText(error) || (error as NodeJS.ErrnoException).code;
          const fix = 'Check that rank 0 is running and that CCL_ADDRESS names its host.';
          throw startUpError(
            `rank ${rank} could not reach ${where} within ${timeoutMs} ms (${cause}). ${fix}`,
            hosted ? [] : [0],
          );
        }
      } finally {
        stop.removeEventListener('abort', expire);
      }
      const untilDeadlineMs = deadline - runningTimeMs();
      await sleep(untilDeadlineMs > 0 ? Math.min(retryMs, untilDeadlineMs) : retryMs, undefined, { signal: stop });
    }
  }

  /** This rank's address on the route to the server, which the other ranks can be expected to reach too. */
  get localHost(): string {
    return this.channel.socket.localAddress ?? '';
  }

  get serverHost(): string {
    return this.channel.socket.remoteAddress ?? '';
  }

  /** Gives every rank's value, in rank order. */
  async trade<T>(value: T): Promise<T[]> {
    this.channel.send({ value });
    const values = await this.next;
    this.next = this.listen();
    return values as T[];
  }

  /** Waits for `work`, unless start-up fails elsewhere first. */
  during<T>(work: Promise<T>): Promise<T> {
    return Promise.race([work, this.next.then(() => work)]);
  }

  /**
   * Tells the others of a failure here, and gives the error to report. What went wrong may only be the effect of
   * another rank's end, which the server would have seen first.
   */
  async fail(error: unknown): Promise<unknown> {
    if (error instanceof CclError) {
      this.channel.send({ failed: error.message });
      return error;
    }
    const cause = this.next.then(
      () => undefined,
      (verdict: unknown) => verdict,
    );
    const verdict = await Promise.race([cause, sleep(VERDICT_MS / 4)]);
    return verdict ?? this.fail(new CclError('RENDEZVOUS', `start-up failed: ${reasonText(error)}`, { cause: error }));
  }

  leave(): void {
    this.stopDeadline();
    this.channel.finish();
  }

  private listen(): Promise<unknown[]> {
    const next = this.channel.receive().then(
      ({ values, failed, ranks }) => {
        if (Array.isArray(values)) return values;
        throw startUpError(String(failed), Array.isArray(ranks) ? ranks : []);
      },
      (error) => {
        if (error instanceof CclError) throw error;
        throw this.hosted
          ? startUpError('the launcher ended during start-up')
          : startUpError('rank 0 ended during start-up', [0]);
      },
    );
    next.catch(() => {});
    return next;
  }
}
