import type { CallRecord } from '../backend/call-event.js';
import { type CompilingEndpoint, type Endpoint, type Info, worldRankOf } from '../backend/endpoint.js';
import { quietly } from '../call/call-promise.js';
import { isBufferList } from '../call/list.js';
import type { FixedName } from '../call/shared-counts.js';
import type { Device } from '../data/buffer.js';
import { CclError, reasonText } from '../errors.js';
import { range } from '../plan/build.js';
import { type Route, WORLD } from '../plan/work.js';
import { Router } from '../progress/router.js';
import { logCallsIfAsked } from '../record/channels.js';
import { openWindow } from '../rma/window.js';
import type { Communicator } from './communicator.js';
import { LIFECYCLE, type Lifecycle } from './lifecycle.js';
import { Parts } from './parts.js';
import { prepare } from './prepare.js';

/**
 * Makes a backend's endpoint into the communicator of all its ranks. The calls of an `internal` one, which a backend
 * makes for its own use, are neither published nor traced.
 */
export function communicatorOf<D extends Device>(
  endpoint: Endpoint<D> | CompilingEndpoint<D>,
  { internal = false } = {},
): Communicator<D> {
  logCallsIfAsked();
  const members = range(0, endpoint.founders ?? endpoint.size);
  let router: Router;
  try {
    router = new Router(endpoint, internal);
    router.recording?.begin(router.placingIn(members, false), endpoint.station?.map);
  } catch (error) {
    // The other ranks then hear that this one will not take part.
    quietly(endpoint.close());
    throw error;
  }
  const context = router.reserve();
  const route = { rank: endpoint.rank, members, contexts: members.map(() => context) };
  const { face } = new Parts<Member>(router, route, (parts) => new Member(parts));
  router.listen();
  // The interface ties each call's output type to its input's, which holds but which the checks cannot express.
  return face as unknown as Communicator<D>;
}

/**
 * Makes a newcomer's endpoint into its first communicator, once a member has welcomed it. If all of `hosts` are lost before
 * that, or `signal` fires, it closes the endpoint and gives undefined. It rejects if the backend crashes the newcomer.
 */
export async function welcomed<D extends Device>(
  endpoint: Endpoint<D> | CompilingEndpoint<D>,
  { hosts, signal }: { readonly hosts?: readonly number[]; readonly signal?: AbortSignal },
): Promise<Communicator<D> | undefined> {
  logCallsIfAsked();
  const router = new Router(endpoint);
  router.reserve();
  const face = await new Promise<Member | undefined>((resolve) => {
    const end = (made?: Member) => {
      router.porch = undefined;
      resolve(made);
    };
    router.porch = {
      onWelcome({ members, contexts }) {
        const route = { rank: members.indexOf(endpoint.rank), members, contexts };
        if (route.rank < 0 || contexts.length !== members.length) return;
        try {
          router.recording?.begin(router.placingIn(members, true), endpoint.station?.map);
        } catch (error) {
          return router.crash({ code: 'UNAVAILABLE', message: reasonText(error), worldRanks: [endpoint.rank] });
        }
        router.porch = undefined;
        resolve(
          new Parts<Member>(router, route, (parts) => new Member(parts, parts.context.group.route === route)).face,
        );
      },
      onLoss: () => (router.death || hosts?.every((host) => router.losses.has(host))) && end(),
    };
    signal?.addEventListener('abort', () => end());
    router.listen();
    if (signal?.aborted) end();
  });
  if (face) return face as unknown as Communicator<D>;
  const { death } = router;
  await quietly(router.end({ members: [] }));
  if (death)
    throw new CclError(death.code, death.message, {
      ranks: death.worldRanks.map((rank) => worldRankOf(endpoint, rank)),
    });
  return undefined;
}

/**
 * Gives the endpoint of `comm` a communicator on a route that `shrink` agreed on elsewhere, for a backend whose links
 * are themselves a communicator.
 */
export function mirror<D extends Device>(comm: Communicator<D>, route: Route): Communicator<D> {
  return (comm as unknown as Member)[PARTS].rootBeside(route).face as unknown as Communicator<D>;
}

/** Resolves once every member has closed a mirror, so that another may have its number. */
export const vacated = (comm: Communicator): Promise<void> => (comm as unknown as Member)[PARTS].context.lease.ended;

/** A private field could not be read through a `Proxy`. */
const PARTS = Symbol('parts');

/** The {@link Communicator}. It hands each call, still unchecked, to the part for it. */
export class Member implements Record<keyof Communicator, unknown> {
  readonly rank: number;
  readonly size: number;
  readonly name: string;
  readonly localRank: number;
  readonly worldRanks: readonly number[];
  readonly device: Device;
  readonly info: Info;
  declare readonly [PARTS]: Parts<Member>;

  constructor(
    parts: Parts<Member>,
    readonly joined = false,
  ) {
    const { group } = parts.context;
    ({ rank: this.rank, size: this.size, device: this.device } = group);
    ({ localRank: this.localRank, info: this.info } = group.endpoint);
    this.name = group.route.name ?? WORLD;
    this.worldRanks = Object.freeze(group.worldRanks);
    Object.defineProperty(this, PARTS, { value: parts, configurable: true });
  }

  get [LIFECYCLE](): Lifecycle {
    return this[PARTS];
  }

  allReduce(data: unknown, options: unknown) {
    const parts = this[PARTS].enter(this.allReduce);
    return isBufferList(data)
      ? parts.fusion.issue('allReduce', data, options)
      : parts.collectives.issue('allReduce', data, options);
  }

  scan(data: unknown, options: unknown) {
    return this[PARTS].enter(this.scan).collectives.issue('scan', data, options);
  }

  reduce(data: unknown, options: unknown) {
    return this[PARTS].enter(this.reduce).collectives.issue('reduce', data, options);
  }

  broadcast(data: unknown, options: unknown) {
    const parts = this[PARTS].enter(this.broadcast);
    return isBufferList(data)
      ? parts.fusion.issue('broadcast', data, options)
      : parts.collectives.issue('broadcast', data, options);
  }

  allGather(data: unknown, options: unknown) {
    return this[PARTS].enter(this.allGather).collectives.issue('allGather', data, options);
  }

  reduceScatter(data: unknown, options: unknown) {
    return this[PARTS].enter(this.reduceScatter).collectives.issue('reduceScatter', data, options);
  }

  gather(data: unknown, options: unknown) {
    return this[PARTS].enter(this.gather).collectives.issue('gather', data, options);
  }

  scatter(data: unknown, options: unknown) {
    return this[PARTS].enter(this.scatter).collectives.issue('scatter', data, options);
  }

  allToAll(data: unknown, options: unknown) {
    return this[PARTS].enter(this.allToAll).collectives.issue('allToAll', data, options);
  }

  allToAllVC(data: unknown, options: unknown) {
    return this[PARTS].enter(this.allToAllVC).collectives.issue('allToAllVC', data, options);
  }

  reduceScatterV(data: unknown, options: unknown) {
    return this[PARTS].enter(this.reduceScatterV).collectives.issue('reduceScatterV', data, options);
  }

  barrier(options: unknown) {
    return this[PARTS].enter(this.barrier).collectives.issue('barrier', undefined, options);
  }

  prepare(call: FixedName | 'batch', data: unknown, options: unknown) {
    return prepare(this[PARTS].enter(this.prepare), call, data, options);
  }

  allToAllV(data: unknown, options: unknown) {
    return this[PARTS].enter(this.allToAllV).exchange.issue('allToAllV', data, options);
  }

  allGatherV(data: unknown, options: unknown) {
    return this[PARTS].enter(this.allGatherV).exchange.issue('allGatherV', data, options);
  }

  gatherV(data: unknown, options: unknown) {
    return this[PARTS].enter(this.gatherV).exchange.issue('gatherV', data, options);
  }

  scatterV(data: unknown, options: unknown) {
    return this[PARTS].enter(this.scatterV).exchange.issue('scatterV', data, options);
  }

  send(data: unknown, options: unknown) {
    return this[PARTS].enter(this.send).pointToPoint.send(data, options);
  }

  recv(data: unknown, options: unknown) {
    return this[PARTS].enter(this.recv).pointToPoint.recv(data, options);
  }

  batch(items: unknown, limits: unknown) {
    return this[PARTS].enter(this.batch).pointToPoint.batch(items, limits);
  }

  sendArray(array: unknown, options: unknown) {
    return this[PARTS].enter(this.sendArray).pointToPoint.sendArray(array, options);
  }

  recvArray(options: unknown) {
    return this[PARTS].enter(this.recvArray).pointToPoint.recvArray(options);
  }

  sendObject(value: unknown, options: unknown) {
    return this[PARTS].enter(this.sendObject).pointToPoint.sendObject(value, options);
  }

  recvObject(options: unknown) {
    return this[PARTS].enter(this.recvObject).pointToPoint.recvObject(options);
  }

  probe(options: unknown) {
    return this[PARTS].enter(this.probe).pointToPoint.probe(options);
  }

  broadcastArray(array: unknown, options: unknown) {
    return this[PARTS].enter(this.broadcastArray).values.broadcastArray(array, options);
  }

  broadcastObject(value: unknown, options: unknown) {
    return this[PARTS].enter(this.broadcastObject).values.broadcastObject(value, options);
  }

  allGatherObject(value: unknown, options: unknown) {
    return this[PARTS].enter(this.allGatherObject).values.allGatherObject(value, options);
  }

  gatherObject(value: unknown, options: unknown) {
    return this[PARTS].enter(this.gatherObject).values.gatherObject(value, options);
  }

  scatterObject(values: unknown, options: unknown) {
    return this[PARTS].enter(this.scatterObject).values.scatterObject(values, options);
  }

  split(options: unknown) {
    return this[PARTS].enter(this.split).subgroups.split(options);
  }

  subgroup(ranks: unknown, limits: unknown) {
    return this[PARTS].enter(this.subgroup).subgroups.subgroup(ranks, limits);
  }

  agree(flag: unknown, limits: unknown) {
    return this[PARTS].enterSlowly(this.agree).recovery.agree(flag, limits);
  }

  shrink(limits: unknown) {
    return this[PARTS].enterSlowly(this.shrink).recovery.shrink(limits);
  }

  grow(options: unknown) {
    return this[PARTS].enter(this.grow).admission.grow(options);
  }

  window(buffer: unknown, options: unknown) {
    return openWindow(this[PARTS].enter(this.window).windows, buffer, options);
  }

  history(): CallRecord[] {
    return this[PARTS].context.calls.recorder.history();
  }

  abort(reason?: unknown): void {
    const { group } = this[PARTS].context;
    if (group.hasLeft) return;
    const cause = reason === undefined ? '' : `: ${reasonText(reason)}`;
    group.fail('ABORTED', `rank ${group.rank} aborted${cause}`, [group.rank]);
    group.world.observe();
  }

  close(limits?: unknown): Promise<void> {
    return this[PARTS].enter(this.close).close(limits);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
