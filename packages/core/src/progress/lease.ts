import { deferred } from '../call/call-promise.js';
import type { Route } from '../plan/work.js';
import type { Router } from './router.js';

/**
 * The context numbers of a root communicator and of all that derive from it. A number is used again only when no rank
 * can still send to it and its queues are empty. A derived communicator that closes properly gives its own back. All
 * others go back together, once every member has left the root or has exited.
 */
export class Lease {
  private readonly finished = deferred();
  private readonly own: number;
  private readonly held: Set<number>;
  /** Numbers that were offered to a `shrink` that made nothing here. Their queues belong to no failed world. */
  private readonly unused = new Set<number>();
  /** The members, this rank too, that will send nothing more, and those that will at least start no more work. */
  private readonly gone = new Set<number>();
  private readonly stopped = new Set<number>();
  /** Whether some member has failed, and so may have left tiles behind. */
  private isSoiled = false;

  constructor(
    private readonly router: Router,
    private readonly route: Route,
  ) {
    this.own = route.contexts[route.rank];
    this.held = new Set([this.own]);
  }

  /** Resolves once the root's number is free. That of the communicator from `open` never is. */
  get ended(): Promise<void> {
    return this.finished.promise;
  }

  /** A number for a derived communicator. */
  reserve(): number {
    const context = this.router.reserve();
    this.held.add(context);
    return context;
  }

  /** Every member of this derived communicator has left it, and none had failed. */
  release(route: Route): void {
    const context = route.contexts[route.rank];
    if (!this.held.delete(context)) return;
    this.discard([context], route);
    this.router.vacate(context);
  }

  /** Takes over a number that other members may have heard of. */
  adopt(context: number): void {
    this.unused.add(context);
  }

  /** Others have made a communicator with an adopted number, and this rank will never hear that they have left it. */
  forfeit(): void {
    this.unused.clear();
  }

  /** A member has failed and dropped its work. When all have, the memory of the queues goes back without a `close`. */
  onFailed(rank: number): void {
    this.isSoiled = true;
    this.onStopped(rank);
  }

  onGone(rank: number): void {
    const { size } = this.gone;
    if (this.gone.add(rank).size > size && this.gone.size === this.route.members.length) this.end();
    else this.onStopped(rank);
  }

  private onStopped(rank: number): void {
    const { size } = this.stopped;
    if (this.stopped.add(rank).size > size && this.stopped.size === this.route.members.length && this.isSoiled)
      this.discard(this.held, this.route);
  }

  private async end(): Promise<void> {
    const { router, route, own, held, unused } = this;
    const { endpoint } = router;
    this.discard(held, route);
    if (router.ended || (this.isSoiled && !endpoint.discard)) return;
    const isKept = own === 0 || (endpoint.regroup !== undefined && !endpoint.retire);
    for (const context of [...held, ...unused]) if (context !== own) router.vacate(context);
    held.clear();
    if (isKept) return;
    if (endpoint.retire) await endpoint.retire(route);
    router.vacate(own);
    this.finished.resolve();
  }

  private discard(contexts: Iterable<number>, route: Route): void {
    const { endpoint, ended } = this.router;
    if (!ended) for (const context of contexts) endpoint.discard?.(context, route);
  }
}
