import type { DirectWindow } from '../backend/direct-window.js';
import { type Envelope, kept } from '../backend/envelope.js';
import type { Footprint } from '../backend/inspector.js';
import type { Elements, Messages } from '../backend/message.js';
import { type Deferred, deferred } from '../call/call-promise.js';
import { bytesIn, lasting, liesIn, sliceOf, type View } from '../call/view.js';
import { elementBytes } from '../data/dtype.js';
import type { Memory } from '../data/memory.js';
import { CclError } from '../errors.js';
import { type Mover, wholeOf } from '../p2p/mover.js';
import type { Orderings } from '../plan/work.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Messenger } from '../progress/messenger.js';
import type { PendingCalls } from '../progress/pending-calls.js';
import { AccessOrder } from './access-order.js';
import type { SignalCounts, Signals } from './signals.js';

/** This rank's buffer in a window. `id` is the number of the call that made the window. */
export interface Exposure extends SignalCounts {
  readonly view: View;
  readonly direct: DirectWindow | undefined;
  /** Set under a journal. */
  readonly order: AccessOrder | undefined;
  /** For each rank that direct accesses are on their way to, the end of those. */
  readonly landings: Map<number, Promise<unknown>>;
  readonly concealed: Deferred;
}

/** A put or a get that awaits its answer. */
interface Request {
  readonly view: View;
  readonly orderings: Orderings | undefined;
  readonly answered: Deferred;
}

/** Carries puts and gets. A target serves each origin's accesses and signals in the order in which they were issued. */
export class RemoteAccess {
  private readonly group: Group;
  private readonly messenger: Messenger;
  private readonly calls: PendingCalls;
  private readonly exposures = new Map<number, Exposure>();
  private readonly requests = new Map<number, Request>();
  private nextRequest = 0;
  /** For each origin, the end of what is being served for it. */
  private readonly serving = new Map<number, Promise<void>>();

  constructor(
    { group, messenger, calls }: Basics,
    private readonly mover: Mover,
    signals: Signals,
  ) {
    [this.group, this.messenger, this.calls] = [group, messenger, calls];
    messenger.on('put', (from, put, lent) => {
      const payload = kept(lent);
      this.serve(from, async () => {
        const view = this.rangeOf(from, put, put);
        await this.admit(from, put, { reads: [], writes: [view] }, async () => mover.take(from, put.id, payload, view));
        messenger.send(from, { type: 'landed', request: put.request });
      });
    });
    messenger.on('get', (from, get) =>
      this.serve(from, async () => {
        const view = this.rangeOf(from, get);
        const ship = async () =>
          this.ship(from, view, undefined, (elements) => ({ type: 'got', ...elements, request: get.request }));
        await this.admit(from, get, { reads: [view], writes: [] }, ship);
      }),
    );
    messenger.on('signal', (from, { window }) =>
      this.afterAccesses(from, () => signals.arrive(from, this.exposures.get(window))),
    );
    messenger.on('landed', (_, { request }) => this.takeRequest(request).answered.resolve());
    messenger.on('got', (from, got, payload) => {
      const { view, orderings, answered } = this.takeRequest(got.request);
      if (got.dtype !== view.dtype || got.count !== view.length)
        throw new CclError('PROTOCOL', 'a get was answered with other data');
      answered.resolve(mover.take(from, got.id, payload, view, orderings));
    });
    messenger.on('goodbye', (from) => {
      if (this.exposures.size > 0) this.afterAccesses(from, () => signals.silence(from));
    });
  }

  expose(id: number, view: View): Exposure {
    const { endpoint, route, journal } = this.group;
    // The target has no part in a direct access, and so could not record its order.
    const direct = journal ? undefined : endpoint.expose?.(bytesIn(view), route);
    const order = journal && new AccessOrder(this.group, journal.latest);
    const [landings, signals, concealed] = [new Map(), new Map(), deferred()];
    const exposure = { id, view: lasting(view), direct, order, landings, concealed, signals, closing: false };
    this.exposures.set(id, exposure);
    this.calls.progress.countWindows(1);
    return exposure;
  }

  windowsOn(memory: Memory): Promise<void>[] {
    return [...this.exposures.values()].flatMap(({ view, concealed }) =>
      liesIn(view, memory) ? concealed.promise : [],
    );
  }

  conceal({ id, direct, concealed }: Exposure): void {
    direct?.close();
    concealed.resolve();
    if (this.exposures.delete(id)) this.calls.progress.countWindows(-1);
  }

  concealAll(): void {
    for (const exposure of this.exposures.values()) this.conceal(exposure);
  }

  async put(
    exposure: Exposure,
    to: number,
    offset: number,
    view: View,
    orderings: Orderings | undefined,
  ): Promise<void> {
    if (exposure.direct && to !== this.group.rank) return this.access(exposure, 'write', to, offset, view);
    const [request, landed] = this.newRequest(view, orderings);
    await this.ship(to, view, orderings, (elements) => ({
      type: 'put',
      ...elements,
      window: exposure.id,
      offset,
      request,
    }));
    await landed;
  }

  get(exposure: Exposure, from: number, offset: number, view: View, orderings: Orderings | undefined): Promise<void> {
    if (exposure.direct && from !== this.group.rank) return this.access(exposure, 'read', from, offset, view);
    const [request, answered] = this.newRequest(view, orderings);
    this.messenger.send(from, { type: 'get', window: exposure.id, offset, count: view.length, request });
    return answered;
  }

  /** Resolves once `view` is no longer needed. It returns undefined if that is at once. */
  private ship(
    peer: number,
    view: View,
    orderings: Orderings | undefined,
    wrap: (elements: Elements) => Envelope,
  ): Promise<void> | undefined {
    const taken = this.mover.fitsEnvelope(view, orderings) ? undefined : deferred();
    const id = this.mover.identify(taken && { peer, view, orderings, finish: taken.resolve });
    this.messenger.send(peer, wrap({ id, dtype: view.dtype, count: view.length }), taken ? undefined : wholeOf(view));
    return taken?.promise;
  }

  private async access(
    { direct, landings }: Exposure,
    verb: 'read' | 'write',
    rank: number,
    offset: number,
    view: View,
  ) {
    const moved = this.calls.execute(() => direct?.[verb](rank, offset * elementBytes(view.dtype), bytesIn(view)), 0);
    const landed = Promise.allSettled([landings.get(rank), moved]).then(() => {
      if (landings.get(rank) === landed) landings.delete(rank);
    });
    landings.set(rank, landed);
    await moved;
  }

  private admit(
    origin: number,
    { window, offset, count }: Messages['get'],
    footprint: Footprint,
    access: () => Promise<void>,
  ) {
    const { inspector, route } = this.group;
    const order = this.exposures.get(window)?.order;
    if (order)
      return order.serve(origin, { start: offset, end: offset + count, writes: footprint.writes.length > 0 }, access);
    return inspector?.admit(route.members[origin], footprint, access) ?? access();
  }

  private afterAccesses(origin: number, action: () => void): void {
    if (this.serving.has(origin)) this.serve(origin, async () => action());
    else action();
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
    const wait = { text: () => `an access to a window by rank ${origin}`, peers: () => [origin] };
    this.calls.track(wait, { timeoutMs: Infinity }, served);
  }

  /** The part of a window that a peer names, which is checked again here since it comes over the wire. */
  private rangeOf(from: number, { window, offset, count }: Messages['get'], elements?: Elements): View {
    const { group } = this;
    const view = this.exposures.get(window)?.view;
    if (!view || offset + count > view.length || (elements && elements.dtype !== view.dtype)) {
      const range = `${count} elements at offset ${offset}`;
      throw group.error(
        'PROTOCOL',
        `rank ${from} named ${range}, which are not within a window of rank ${group.rank}`,
        [from],
      );
    }
    group.checkAttached(view);
    return sliceOf(view, { offset, length: count });
  }

  private newRequest(view: View, orderings: Orderings | undefined): [number, Promise<void>] {
    const answered = deferred();
    this.requests.set(this.nextRequest, { view, orderings, answered });
    return [this.nextRequest++, answered.promise];
  }

  private takeRequest(id: number): Request {
    const request = this.requests.get(id);
    if (!request)
      throw new CclError('PROTOCOL', `rank ${this.group.rank} got an answer to an access that it never made`);
    this.requests.delete(id);
    return request;
  }
}
