import type { Endpoint, Failure } from '../backend/endpoint.js';

/** A communicator, as its world sees it. */
export interface Tenant {
  /** Tells the other members of the failure. */
  revoke(failure: Failure): void;
  /** Ends every pending call with the world's failure. */
  interrupt(): void;
  hurry(): void;
  settled(): Promise<unknown>;
}

/** Communicators that fail as one, because an endpoint can only cancel all of its work. */
export class World {
  failure: Failure | undefined;
  /** Whether the program has seen the failure. */
  observed = false;
  /** Resolves once no buffer is in use after the failure. */
  released: Promise<void> = Promise.resolve();
  readonly tenants = new Set<Tenant>();

  constructor(private readonly station: { readonly endpoint: Endpoint; readonly ended: boolean }) {}

  readonly observe = (): void => {
    this.observed = this.failure !== undefined;
  };

  /**
   * Ends every call on every rank. Only the first cause is kept. Each rank passes it on, so that it arrives before the
   * end of any connection that it brings about.
   */
  fail(failure: Failure): void {
    if (this.failure || this.station.ended) return;
    this.failure = failure;
    for (const tenant of this.tenants) tenant.revoke(failure);
    this.released = this.station.endpoint.cancel();
    for (const tenant of this.tenants) tenant.interrupt();
  }
}
