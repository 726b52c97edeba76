import type { DirectWindow } from '../backend/direct-window.js';
import type { Footprint } from '../backend/inspector.js';
import type { Messages, Parcel } from '../backend/message.js';
import type { Limits } from '../call/options.js';
import { bytesIn, sliceOf, type View } from '../call/view.js';
import { elementBytes } from '../data/dtype.js';
import { CclError } from '../errors.js';
import { type Deferred, deferred } from './call-promise.js';
import type { Group } from './group.js';
import { MatchPool } from './match-pool.js';
import { fitsInline, type Parcels } from './parcels.js';

/** This rank's buffer in a window. `id` is the number of the call that made the window. */
export interface Exposure {
  readonly id: number;
  readonly view: View;
  readonly direct: DirectWindow | undefined;
  /** For each other rank, the end of the direct accesses to it so far. */
  readonly landings: Map<number, Promise<unknown>>;
  /** For each rank, its signals that no wait has taken. */
  readonly signals: Map<number, number>;
  closing: boolean;
}

/** Carries puts, gets and signals. A target serves each origin's in the order in which they were issued. */
export class RemoteAccess {
  private readonly exposures = new Map<number, Exposure>();
  private readonly requests = new Map<number, { view: View; answered: Deferred }>();
  private nextRequest = 0;
  /** For each origin, the end of what is being served for it. */
  private readonly serving = new Map<number, Promise<void>>();
  private readonly waiters = new MatchPool<() => void>();
  /** The waits that have no signal yet, and for whom they wait. */
  private readonly waits = new Map<object, { window: number; from: number }>();
  /** The origins whose last signals have been served. */
  private readonly silent = new Set<number>();
  /** The signals that are waiting for direct accesses to land. */
  private readonly heldBack = new Set<Promise<unknown>>();

  constructor(
    private readonly group: Group,
    private readonly parcels: Parcels,
  ) {
    group.on('put', (from, put) =>
      this.serve(from, async () => {
        const view = this.rangeOf(from, put, put);
        await this.admit(from, { reads: [], writes: [view] }, async () => parcels.unpack(from, put, view));
        group.post(from, { type: 'landed', request: put.request });
      }),
    );
    group.on('get', (from, get) =>
      this.serve(from, async () => {
        const view = this.rangeOf(from, get);
        const wrap = (parcel: Parcel) => ({ type: 'got', ...parcel, request: get.request }) as const;
        await this.admit(from, { reads: [view], writes: [] }, async () =>
          parcels.ship(from, view, fitsInline(view), wrap),
        );
      }),
    );
    group.on('signal', (from, { window }) => this.serve(from, async () => this.onSignal(window, from)));
    group.on('landed', (_, { request }) => this.takeRequest(request).answered.resolve());
    group.on('got', (from, got) => {
      const { view, answered } = this.takeRequest(got.request);
      if (got.dtype !== view.dtype || got.count !== view.length)
        throw new CclError('PROTOCOL', 'a get was answered with other data');
      answered.resolve(parcels.unpack(from, got, view));
    });
    group.on('goodbye', (from) => {
      if (this.exposures.size === 0) return;
      const silence = () => {
        this.silent.add(from);
        if ([...this.waits.values()].some((wait) => wait.from === from))
          group.failForClosed(from, 'a wait for a signal');
      };
      if (this.serving.has(from)) this.serve(from, async () => silence());
      else silence();
    });
  }

  expose(id: number, view: View): Exposure {
    const { endpoint, route } = this.group;
    const direct = endpoint.expose?.(bytesIn(view), route);
    const exposure = { id, view, direct, landings: new Map(), signals: new Map(), closing: false };
    this.exposures.set(id, exposure);
    return exposure;
  }

  /** Ends the waits on a window that is being closed. */
  cancelWaits(exposure: Exposure): void {
    exposure.closing = true;
    for (const pending of this.group.pending) {
      if (this.waits.get(pending.wait)?.window === exposure.id)
        pending.withdraw('CLOSED', 'the window was closed before a signal came');
    }
  }

  conceal({ id, direct }: Exposure): void {
    direct?.close();
    this.exposures.delete(id);
  }

  concealAll(): void {
    for (const exposure of this.exposures.values()) this.conceal(exposure);
  }

  /** Set while some signal has yet to be posted. A goodbye must not overtake one. */
  get signalling(): Promise<unknown> | undefined {
    return this.heldBack.size > 0 ? Promise.all(this.heldBack) : undefined;
  }

  async signal({ id, landings }: Exposure, to: number): Promise<void> {
    const { group } = this;
    const post = () => group.post(to, { type: 'signal', window: id });
    const posted = landings.get(to)?.then(post);
    if (!posted) return post();
    const ended = group.trackQuietly({ text: () => `signal(${to}) on a window`, peers: () => [to] }, posted);
    this.heldBack.add(ended);
    await ended;
    this.heldBack.delete(ended);
  }

  async put(exposure: Exposure, to: number, offset: number, view: View): Promise<void> {
    if (exposure.direct && to !== this.group.rank) return this.access(exposure, 'write', to, offset, view);
    const [request, landed] = this.newRequest(view);
    await this.parcels.ship(to, view, fitsInline(view), (parcel) => ({
      type: 'put',
      ...parcel,
      window: exposure.id,
      offset,
      request,
    }));
    await landed;
  }

  get(exposure: Exposure, from: number, offset: number, view: View): Promise<void> {
    if (exposure.direct && from !== this.group.rank) return this.access(exposure, 'read', from, offset, view);
    const [request, answered] = this.newRequest(view);
    this.group.post(from, { type: 'get', window: exposure.id, offset, count: view.length, request });
    return answered;
  }

  wait(exposure: Exposure, from: number, limits: Limits): Promise<void> {
    const { id, signals } = exposure;
    const { group } = this;
    const held = signals.get(from) ?? 0;
    if (held > 0) {
      signals.set(from, held - 1);
      return Promise.resolve();
    }
    if (this.silent.has(from)) group.failForClosed(from, 'a wait for a signal');
    const { promise, resolve } = deferred();
    const remove = this.waiters.add(id, from, () => {
      this.waits.delete(wait);
      resolve();
    });
    // Only closing takes a wait back: one that timed out alone would leave its signal to the next.
    const withdraw = () => (group.closed || exposure.closing) && remove() && this.waits.delete(wait);
    const wait = { passive: true, text: () => `wait(${from}) on a window`, peers: () => [from], withdraw };
    this.waits.set(wait, { window: id, from });
    return group.track(wait, limits, promise);
  }

  private async access(
    { direct, landings }: Exposure,
    verb: 'read' | 'write',
    rank: number,
    offset: number,
    view: View,
  ) {
    const moved = this.group.execute(() => direct?.[verb](rank, offset * elementBytes(view.dtype), bytesIn(view)), 0);
    landings.set(
      rank,
      Promise.allSettled([landings.get(rank), moved]).then(() => {}),
    );
    await moved;
  }

  private onSignal(window: number, from: number): void {
    const waiter = this.waiters.take(window, [from]);
    const signals = this.exposures.get(window)?.signals;
    if (waiter) waiter();
    else signals?.set(from, (signals.get(from) ?? 0) + 1);
  }

  private admit(origin: number, footprint: Footprint, access: () => Promise<void>): Promise<void> {
    const { endpoint, route } = this.group;
    return endpoint.inspector?.admit(route.members[origin], footprint, access) ?? access();
  }

  private serve(origin: number, action: () => Promise<void>): void {
    const { group, serving } = this;
    const served = (serving.get(origin) ?? Promise.resolve())
      .then(() => (group.world.failure ? undefined : action()))
      .then(() => {
        if (serving.get(origin) === served) serving.delete(origin);
      });
    serving.set(origin, served);
    // The origin's own call has the deadline.
    group.track(
      { text: () => `an access to a window by rank ${origin}`, peers: () => [origin] },
      { timeoutMs: Infinity },
      served,
    );
  }

  /** The part of a window that a peer names, which is checked again here since it comes over the wire. */
  private rangeOf(from: number, { window, offset, count }: Messages['get'], parcel?: Parcel): View {
    const view = this.exposures.get(window)?.view;
    if (!view || offset + count > view.length || (parcel && parcel.dtype !== view.dtype)) {
      const range = `${count} elements at offset ${offset}`;
      throw this.group.error(
        'PROTOCOL',
        `rank ${from} named ${range}, which are not within a window of rank ${this.group.rank}`,
        [from],
      );
    }
    return sliceOf(view, { offset, length: count });
  }

  private newRequest(view: View): [number, Promise<void>] {
    const answered = deferred();
    this.requests.set(this.nextRequest, { view, answered });
    return [this.nextRequest++, answered.promise];
  }

  private takeRequest(id: number): { view: View; answered: Deferred } {
    const request = this.requests.get(id);
    if (!request)
      throw new CclError('PROTOCOL', `rank ${this.group.rank} got an answer to an access that it never made`);
    this.requests.delete(id);
    return request;
  }
}
