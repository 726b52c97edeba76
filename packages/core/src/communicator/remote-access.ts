import type { Footprint } from '../backend/inspector.js';
import type { Messages, Parcel } from '../backend/message.js';
import type { Limits } from '../call/options.js';
import { sliceOf, type View } from '../call/view.js';
import { CclError } from '../errors.js';
import { type Deferred, deferred } from './call-promise.js';
import type { Group } from './group.js';
import { MatchPool } from './match-pool.js';
import { fitsInline, type Parcels } from './parcels.js';

/** This rank's buffer in a window. `id` is the number of the call that made the window. */
export interface Exposure {
  readonly id: number;
  readonly view: View;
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
    const exposure = { id, view, signals: new Map(), closing: false };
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

  conceal({ id }: Exposure): void {
    this.exposures.delete(id);
  }

  async put({ id }: Exposure, to: number, offset: number, view: View): Promise<void> {
    const [request, landed] = this.newRequest(view);
    await this.parcels.ship(to, view, fitsInline(view), (parcel) => ({
      type: 'put',
      ...parcel,
      window: id,
      offset,
      request,
    }));
    await landed;
  }

  get({ id }: Exposure, from: number, offset: number, view: View): Promise<void> {
    const [request, answered] = this.newRequest(view);
    this.group.post(from, { type: 'get', window: id, offset, count: view.length, request });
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
