import {
  type Endpoint,
  type Failure,
  type Fault,
  type Listener,
  MAX_CONTEXTS,
  type Waiting,
} from '../backend/endpoint.js';
import type { Message } from '../backend/message.js';
import { CclError } from '../errors.js';

/** A communicator, as its world sees it. */
export interface Tenant {
  deliver(from: number, message: Message): void;
  /** Ends every pending call with the world's failure. */
  interrupt(): void;
  hurry(): void;
  settled(): Promise<unknown>;
  waiting(): Waiting[];
}

/** A context is reserved before its communicator exists, and a peer that is further along may already use it. */
type Slot = Tenant | { readonly backlog: [from: number, message: Message][] };

/** All the communicators that come from one endpoint. It routes their messages, and they fail as one. */
export class World implements Listener {
  failure: Failure | undefined;
  /** Whether the program has seen the failure. */
  observed = false;
  /** Resolves once no buffer is in use after the failure. */
  released: Promise<void> = Promise.resolve();
  /** The peers that closed properly, and so are not missed. */
  readonly departed = new Set<number>();
  private ended = false;
  private readonly slots = new Map<number, Slot>();

  constructor(readonly endpoint: Endpoint) {}

  readonly observe = (): void => {
    this.observed = true;
  };

  reserve(): number {
    let context = 0;
    while (this.slots.has(context)) context++;
    if (context === MAX_CONTEXTS) {
      throw new CclError(
        'LIMIT',
        `a rank may have ${MAX_CONTEXTS} communicators at once. Close those no longer in use.`,
      );
    }
    this.slots.set(context, { backlog: [] });
    return context;
  }

  settle(context: number, tenant: Tenant): void {
    const reserved = this.slots.get(context);
    this.slots.set(context, tenant);
    if (reserved && 'backlog' in reserved) for (const [from, message] of reserved.backlog) this.message(from, message);
  }

  vacate(context: number): void {
    this.slots.delete(context);
  }

  post(to: number, message: Message): void {
    if (to === this.endpoint.rank) queueMicrotask(() => this.message(to, message));
    else if (!this.departed.has(to)) this.endpoint.post(to, message);
  }

  message(from: number, message: Message): void {
    if (this.failure || this.ended) return;
    if (message.type === 'revoke') {
      this.fail({ code: message.code, message: message.message, worldRanks: message.worldRanks });
      return;
    }
    const slot = this.slots.get(message.context);
    if (slot && 'backlog' in slot) slot.backlog.push([from, message]);
    else slot?.deliver(from, message);
  }

  lost(peer: number, { code, message }: Fault): void {
    if (!this.departed.has(peer)) this.fail({ code, message: `rank ${peer} is lost: ${message}`, worldRanks: [peer] });
  }

  /** What happens to the other ranks from now on does not concern this one. */
  async end(): Promise<void> {
    this.ended = true;
    // After a failure, whatever else goes wrong in closing is only its effect.
    await this.endpoint.close().catch((error) => (this.failure ? undefined : Promise.reject(error)));
  }

  settled(): Promise<unknown> {
    return Promise.all([this.released, ...this.tenants().map((tenant) => tenant.settled())]);
  }

  hurry(): void {
    for (const tenant of this.tenants()) tenant.hurry();
  }

  waiting(): Waiting[] {
    return this.failure ? [] : this.tenants().flatMap((tenant) => tenant.waiting());
  }

  /**
   * Ends every call on every rank. Only the first cause is kept. Each rank passes it on, so that it arrives before the
   * end of any connection that it brings about.
   */
  fail(failure: Failure): void {
    if (this.failure || this.ended) return;
    this.failure = failure;
    const { rank, size } = this.endpoint;
    const revoke = { type: 'revoke', context: 0, ...failure } as const;
    for (let peer = 0; peer < size; peer++) if (peer !== rank) this.post(peer, revoke);
    this.released = this.endpoint.cancel();
    for (const tenant of this.tenants()) tenant.interrupt();
  }

  private tenants(): Tenant[] {
    return [...this.slots.values()].filter((slot) => 'deliver' in slot);
  }
}
