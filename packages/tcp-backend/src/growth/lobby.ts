import { afterReading, reasonText } from '@ccl/core/internal';
import type { Channel, Note } from '../bootstrap/channel.js';
import { dial } from '../bootstrap/dial.js';
import { BootstrapListener } from '../bootstrap/listener.js';
import { PROTOCOL } from '../bootstrap/negotiation.js';
import { addressText, isLoopback } from '../launch/address.js';
import { MAX_RANKS, type Place } from '../launch/config.js';
import { warnOnce } from '../warnings.js';
import { JOB_ENDED } from './desk.js';

/** How long a newcomer has to show that it is still there. One that is slower waits for a later `grow`. */
const ROLL_CALL_MS = 100;
/** The last leader may hold the job's port for a while yet. */
const RETRY_MS = 250;

export interface Applicant {
  readonly channel: Channel;
  /** The one that a launcher has given it. */
  readonly worldRank: number | undefined;
}

/** Where newcomers wait, at the member that leads the job. */
export class Lobby {
  onArrival = (): void => {};
  /** Oldest first, those that have not been invited or failed a roll call. */
  readonly waiting = new Set<Applicant>();
  private readonly channels = new Set<Channel>();
  private readonly listener: BootstrapListener;
  private readonly closing = new AbortController();

  constructor(private readonly place: Place) {
    this.listener = new BootstrapListener({
      credentials: place.credentials,
      expected: place.size,
      objection: (hello) => this.objectionTo(hello),
      admitted: (channel, { worldRank }) =>
        this.seat({ channel, worldRank: Number.isSafeInteger(worldRank) ? (worldRank as number) : undefined }),
    });
    this.listener.unref();
    this.open().catch(
      (error) => this.closing.signal.aborted || warnOnce(`no newcomer can reach this job: ${reasonText(error)}`),
    );
  }

  /** Takes out up to `most` newcomers that answer. */
  async pick(most: number): Promise<Applicant[]> {
    const asked = [...this.waiting].slice(0, most);
    const answered = new Set<Applicant>();
    let isOver = false;
    await new Promise<void>((resolve) => {
      const stop = afterReading(ROLL_CALL_MS, resolve);
      const answers = asked.map(async (applicant) => {
        this.waiting.delete(applicant);
        applicant.channel.send({ ping: true });
        await applicant.channel.receive();
        if (isOver) this.enter(applicant);
        else answered.add(applicant);
      });
      Promise.allSettled(answers).then(() => resolve(stop()));
    });
    isOver = true;
    return asked.filter((applicant) => answered.has(applicant));
  }

  /** Unless the job `hasEnded`, the newcomers look for its next leader. */
  close(hasEnded: boolean): void {
    this.closing.abort();
    this.listener.close();
    for (const channel of this.channels) channel.finish(hasEnded ? { failed: JOB_ENDED } : undefined);
    this.channels.clear();
  }

  private async open(): Promise<void> {
    const { address, sparePorts = [], hosted, credentials } = this.place;
    const { signal } = this.closing;
    const host = isLoopback(address.host) ? address.host : undefined;
    const port = await this.listener.open(host, hosted ? [0] : [address.port, ...sparePorts]);
    if (signal.aborted) this.listener.close();
    else if (port === undefined) {
      setTimeout(() => signal.aborted || this.open().catch(() => {}), RETRY_MS).unref();
      warnOnce(`no newcomer can reach this job while another process has the port of ${addressText(address)}`);
    } else if (hosted) (await dial(address, credentials, () => ({ lobby: port }), signal)).socket.unref();
  }

  private objectionTo({ join, protocol }: Note): string | undefined {
    // It is a rank that was left out, or one of a later job, which will find the port free.
    if (!join) throw new Error('this job has started');
    if (protocol !== PROTOCOL) return 'its release of ccl cannot work with that of the job. Install the same release.';
    return this.channels.size < MAX_RANKS ? undefined : `${MAX_RANKS} newcomers are waiting already`;
  }

  private seat(applicant: Applicant): void {
    const { channel } = applicant;
    this.channels.add(channel);
    channel.socket.unref();
    channel.ended.catch(() => {
      this.channels.delete(channel);
      this.waiting.delete(applicant);
    });
    this.enter(applicant);
  }

  private enter(applicant: Applicant): void {
    this.waiting.add(applicant);
    this.onArrival();
  }
}
