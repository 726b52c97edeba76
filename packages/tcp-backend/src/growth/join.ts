import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CclError, type Communicator, type Device } from '@ccl/core';
import { afterLong, reasonText, runningTimeMs, welcomed } from '@ccl/core/internal';
import type { Channel } from '../bootstrap/channel.js';
import { DOUBT_MS } from '../bootstrap/client.js';
import { dial } from '../bootstrap/dial.js';
import { UnprovedRefusal } from '../bootstrap/handshake.js';
import { PROTOCOL } from '../bootstrap/negotiation.js';
import { type Address, addressText } from '../launch/address.js';
import type { Place } from '../launch/config.js';
import { startUpError } from '../launch/environment.js';
import type { Home, Summons } from './home.js';

const LONGEST_RETRY_MS = 250;
/** Members that have met a newcomer get at least this long to agree on it. */
const LEAST_WELCOME_MS = 10_000;

interface Call {
  readonly channel: Channel;
  readonly summons: Summons;
  readonly rank: number;
}

/** A newcomer, until a job has admitted it. */
export class Newcomer<D extends Device> {
  /** Fires, with the error, when there is no more point in asking. */
  private readonly end = new AbortController();
  /** Fires when the places to ask at have changed, or one has answered. */
  private search = new AbortController();
  private lobbies: readonly Address[];
  private worldRank: number | undefined;
  private obstacle = 'it made no call of grow()';
  /** Why its last meeting came to nothing. */
  private setback: string | undefined;
  private hasSharedBlame = false;

  constructor(
    private readonly home: Home<D>,
    private readonly place: Place,
    private readonly timeoutMs: number,
  ) {
    const { address, sparePorts = [], alternatives = [], hosted } = place;
    this.lobbies = hosted ? [] : [address, ...sparePorts.map((port) => ({ ...address, port })), ...alternatives];
    this.end.signal.addEventListener('abort', () => this.search.abort());
  }

  async join(): Promise<Communicator<D>> {
    const { end, place, timeoutMs } = this;
    const where = [place.address, ...(place.alternatives ?? [])].map(addressText).join(' or ');
    const stop = afterLong(timeoutMs, () =>
      end.abort(
        startUpError(`the job at ${where} did not admit this newcomer within ${timeoutMs} ms: ${this.obstacle}`),
      ),
    );
    if (place.hosted) this.followDesk().catch((error) => end.abort(this.refusalBy(place.address, error)));
    try {
      for (;;) {
        const call = await this.nextCall();
        const comm = call && (await this.answer(call).finally(() => call.channel.finish()));
        if (comm) return comm;
      }
    } finally {
      stop();
      end.abort();
    }
  }

  private refusalBy(address: Address, cause: unknown): CclError {
    return startUpError(`this newcomer cannot join the job at ${addressText(address)}: ${reasonText(cause)}`);
  }

  private dial(address: Address, signal: AbortSignal): Promise<Channel> {
    const hello = () => ({ join: true, protocol: PROTOCOL, worldRank: this.worldRank });
    return dial(address, this.place.credentials, hello, signal);
  }

  private async followDesk(): Promise<void> {
    const { address, rank } = this.place;
    this.worldRank = rank;
    const desk = await this.dial(address, this.end.signal);
    for (;;) {
      const { worldRank, port, failed } = await desk.receive();
      if (failed !== undefined) throw new Error(`${failed}`);
      [this.worldRank, this.lobbies] = [worldRank as number, [{ host: address.host, port: port as number }]];
      this.search.abort();
    }
  }

  /** Waits in every lobby at once, since a leader that has been left out may still keep one. */
  private async nextCall(): Promise<Call | undefined> {
    this.end.signal.throwIfAborted();
    const search = new AbortController();
    this.search = search;
    setMaxListeners(0, search.signal);
    const call = await new Promise<Call | undefined>((resolve) => {
      search.signal.addEventListener('abort', () => resolve(undefined));
      for (const address of this.lobbies) this.waitAt(address, search, resolve).catch(() => {});
    });
    search.abort();
    return call;
  }

  private async waitAt(address: Address, { signal }: AbortController, onCall: (call: Call) => void): Promise<void> {
    let doubtedMs: number | undefined;
    for (let retryMs = 10; ; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
      const visit = new AbortController();
      const leave = () => visit.abort();
      signal.addEventListener('abort', leave);
      try {
        const channel = await this.dial(address, visit.signal);
        this.obstacle = this.setback ?? 'no call of grow() had room for it';
        for (;;) {
          const { summons, rank, failed } = await channel.receive();
          if (failed !== undefined) throw startUpError(`${failed}`);
          if (summons) return onCall({ channel, summons: summons as Summons, rank: rank as number });
          channel.send({ pong: true });
        }
      } catch (error) {
        signal.throwIfAborted();
        this.obstacle = `${reasonText(error) || (error as NodeJS.ErrnoException).code}. A job listens from its first grow() on.`;
        if (error instanceof UnprovedRefusal) doubtedMs ??= runningTimeMs();
        if (
          error instanceof CclError ||
          (error instanceof UnprovedRefusal && runningTimeMs() - (doubtedMs ?? 0) >= DOUBT_MS)
        )
          return this.end.abort(this.refusalBy(address, error));
      } finally {
        signal.removeEventListener('abort', leave);
      }
      await sleep(retryMs, undefined, { signal });
    }
  }

  /**
   * A link that is never made holds up both its ends, and so does not show whose fault that is. After one such meeting
   * the newcomer asks again. It gives up after a second, since each keeps the members waiting.
   */
  private isAtFault({ code, ranks }: CclError, rank: number, hosts: readonly number[]): boolean {
    if (code !== 'RENDEZVOUS') return true;
    if (!ranks.includes(rank)) return false;
    if (this.hasSharedBlame || !hosts.some((host) => ranks.includes(host))) return true;
    this.hasSharedBlame = true;
    return false;
  }

  /** It gives undefined if the meeting has come to nothing, through no fault of this newcomer's. */
  private async answer({ channel, summons, rank }: Call): Promise<Communicator<D> | undefined> {
    const hosts = [...summons.worldRanks.keys()].slice(0, -summons.count);
    const endpoint = await this.home.attend(summons, rank, channel.socket.remoteAddress ?? '').catch((error) => {
      if (error instanceof CclError && this.isAtFault(error, rank, hosts))
        throw new CclError(error.code, `this newcomer cannot join the job as its rank ${rank}: ${error.message}`, {
          cause: error,
        });
      this.noteSetback(reasonText(error));
    });
    if (!endpoint) return undefined;
    const patience = new AbortController();
    const stop = afterLong(Math.max(this.timeoutMs, LEAST_WELCOME_MS), () => patience.abort());
    const comm = await welcomed(endpoint, { hosts, signal: patience.signal }).finally(stop);
    if (!comm) this.noteSetback('the members did not agree to admit it');
    return comm;
  }

  private noteSetback(cause: string): void {
    this.obstacle = this.setback = `it was invited, but the meeting failed: ${cause}`;
  }
}
