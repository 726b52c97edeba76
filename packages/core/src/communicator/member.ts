import type { Endpoint, Info, Route } from '../backend/endpoint.js';
import type { Device } from '../data/buffer.js';
import { reasonText } from '../errors.js';
import { range } from '../plan/build.js';
import { logCallsIfAsked } from '../record/channels.js';
import type { CallRecord } from '../record/recorder.js';
import { Recovery } from '../recovery/recovery.js';
import { announceMethods } from './announce.js';
import { Binder } from './binder.js';
import { Collectives, type FixedName } from './collectives.js';
import type { Communicator } from './communicator.js';
import { Departure } from './departure.js';
import { Exchange } from './exchange.js';
import { Fusion } from './fusion.js';
import { Group } from './group.js';
import { Parcels } from './parcels.js';
import { PointToPoint } from './point-to-point.js';
import { RemoteAccess } from './remote-access.js';
import { Sequence } from './sequence.js';
import { Station } from './station.js';
import { Subgroups } from './subgroups.js';
import { Transfers } from './transfers.js';
import { Values } from './values.js';
import { openWindow, type WindowParts } from './window.js';

/**
 * Makes a backend's endpoint into the communicator of all its ranks. The calls of an `internal` one, which a backend
 * makes for its own use, are neither published nor traced.
 */
export function communicatorOf<D extends Device>(endpoint: Endpoint<D>, { internal = false } = {}): Communicator<D> {
  logCallsIfAsked();
  const station = new Station(endpoint, internal);
  const members = range(0, endpoint.size);
  const context = station.reserve();
  const member = newMember(station, { rank: endpoint.rank, members, contexts: members.map(() => context) }, new Set());
  endpoint.listen(station);
  // The interface ties each call's output type to its input's, which holds but which the checks cannot express.
  return member as unknown as Communicator<D>;
}

/**
 * Gives the endpoint of `comm` a communicator on a route that `shrink` agreed on elsewhere, for a backend whose links
 * are themselves a communicator.
 */
export function mirror<D extends Device>(comm: Communicator<D>, route: Route): Communicator<D> {
  return Member.rootBeside(comm, route) as unknown as Communicator<D>;
}

/** The {@link Communicator}: it puts the parts together and hands each call, still unchecked, to the one for it. */
export class Member implements Record<keyof Communicator, unknown> {
  readonly rank: number;
  readonly size: number;
  readonly localRank: number;
  readonly worldRanks: readonly number[];
  readonly device: Device;
  readonly info: Info;
  readonly #group: Group;
  readonly #collectives: Collectives;
  readonly #exchange: Exchange;
  readonly #fusion: Fusion;
  readonly #pointToPoint: PointToPoint;
  readonly #values: Values;
  readonly #windows: WindowParts;
  readonly #subgroups: Subgroups<Member>;
  readonly #departure: Departure;
  readonly #recovery: Recovery<Member>;
  /** The open communicators that it is one of: its parent's children, or all that `open` and `shrink` have made. */
  readonly #siblings: Set<Member>;
  readonly #roots: Set<Member>;
  readonly #children = new Set<Member>();
  #left: Promise<void> | undefined;
  #closeCalled = false;

  constructor(station: Station, route: Route, roots: Set<Member>, parent?: Member) {
    const group = new Group(station, parent ? parent.#group.world : station.healthyWorld(), route);
    ({ rank: this.rank, size: this.size, device: this.device } = group);
    ({ localRank: this.localRank, info: this.info } = station.endpoint);
    this.worldRanks = Object.freeze(route.members);
    this.#group = group;
    this.#roots = roots;
    this.#siblings = (parent ? parent.#children : roots).add(this);
    const sequence = new Sequence(group);
    const binder = new Binder(group);
    const parcels = new Parcels(group);
    this.#collectives = new Collectives(group, sequence, binder);
    this.#exchange = new Exchange(group, sequence, parcels);
    this.#fusion = new Fusion(group, sequence, binder, parcels);
    const transfers = new Transfers(group, parcels);
    this.#pointToPoint = new PointToPoint(group, transfers);
    this.#values = new Values(group, sequence, binder, this.#exchange);
    this.#windows = { group, sequence, values: this.#values, access: new RemoteAccess(group, parcels) };
    this.#subgroups = new Subgroups(group, sequence, this.#values, (child) => newMember(station, child, roots, this));
    this.#departure = new Departure(group, sequence, transfers);
    this.#recovery = new Recovery(group, sequence, (survivors) => {
      station.endpoint.regroup?.(survivors);
      const communicator = newMember(station, survivors, roots);
      return { communicator, recovery: communicator.#recovery };
    });
    station.settle(group.context, group);
  }

  /** For the rest of core, which needs more than the public interface. */
  static groupOf(comm: object): Group {
    return (comm as Member).#group;
  }

  static rootBeside(comm: object, route: Route): Member {
    return newMember((comm as Member).#group.station, route, (comm as Member).#roots);
  }

  /** Closes a communicator and all that `shrink` has made, or is still making, beside it. */
  static async closeAll(comm: object): Promise<void> {
    const roots = (comm as Member).#roots;
    const outcomes: PromiseSettledResult<void>[] = [];
    for (let open = [comm as Member, ...roots]; open.length > 0; open = [...roots]) {
      outcomes.push(...(await Promise.allSettled([...new Set(open)].map((root) => Member.prototype.close.call(root)))));
    }
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  allReduce(data: unknown, options: unknown) {
    // An array of numbers is a mistaken buffer, and is refused as one.
    return Array.isArray(data) && typeof data[0] !== 'number'
      ? this.#fusion.issue(data, options)
      : this.#collectives.issue('allReduce', data, options);
  }

  reduce(data: unknown, options: unknown) {
    return this.#collectives.issue('reduce', data, options);
  }

  broadcast(data: unknown, options: unknown) {
    return this.#collectives.issue('broadcast', data, options);
  }

  allGather(data: unknown, options: unknown) {
    return this.#collectives.issue('allGather', data, options);
  }

  reduceScatter(data: unknown, options: unknown) {
    return this.#collectives.issue('reduceScatter', data, options);
  }

  gather(data: unknown, options: unknown) {
    return this.#collectives.issue('gather', data, options);
  }

  scatter(data: unknown, options: unknown) {
    return this.#collectives.issue('scatter', data, options);
  }

  allToAll(data: unknown, options: unknown) {
    return this.#collectives.issue('allToAll', data, options);
  }

  allToAllVC(data: unknown, options: unknown) {
    return this.#collectives.issue('allToAllVC', data, options);
  }

  reduceScatterV(data: unknown, options: unknown) {
    return this.#collectives.issue('reduceScatterV', data, options);
  }

  barrier(options: unknown) {
    return this.#collectives.issue('barrier', undefined, options);
  }

  prepare(call: FixedName, data: unknown, options: unknown) {
    return this.#collectives.prepare(call, data, options);
  }

  allToAllV(data: unknown, options: unknown) {
    return this.#exchange.issue('allToAllV', data, options);
  }

  allGatherV(data: unknown, options: unknown) {
    return this.#exchange.issue('allGatherV', data, options);
  }

  gatherV(data: unknown, options: unknown) {
    return this.#exchange.issue('gatherV', data, options);
  }

  scatterV(data: unknown, options: unknown) {
    return this.#exchange.issue('scatterV', data, options);
  }

  send(data: unknown, options: unknown) {
    return this.#pointToPoint.send(data, options);
  }

  recv(data: unknown, options: unknown) {
    return this.#pointToPoint.recv(data, options);
  }

  batch(items: unknown, limits: unknown) {
    return this.#pointToPoint.batch(items, limits);
  }

  sendArray(array: unknown, options: unknown) {
    return this.#pointToPoint.sendArray(array, options);
  }

  recvArray(options: unknown) {
    return this.#pointToPoint.recvArray(options);
  }

  broadcastArray(array: unknown, options: unknown) {
    return this.#values.broadcastArray(array, options);
  }

  broadcastObject(value: unknown, options: unknown) {
    return this.#values.broadcastObject(value, options);
  }

  allGatherObject(value: unknown, options: unknown) {
    return this.#values.allGatherObject(value, options);
  }

  window(buffer: unknown, options: unknown) {
    return openWindow(this.#windows, buffer, options);
  }

  split(options: unknown) {
    return this.#subgroups.split(options);
  }

  subgroup(ranks: unknown, limits: unknown) {
    return this.#subgroups.subgroup(ranks, limits);
  }

  agree(flag: unknown, limits: unknown) {
    return this.#recovery.agree(flag, limits);
  }

  shrink(limits: unknown) {
    return this.#recovery.shrink(limits);
  }

  history(): CallRecord[] {
    return this.#group.recorder.history();
  }

  abort(reason?: unknown): void {
    const group = this.#group;
    group.fail('ABORTED', `rank ${this.rank} aborted${reason === undefined ? '' : `: ${reasonText(reason)}`}`, [
      this.rank,
    ]);
    group.world.observe();
  }

  async close(): Promise<void> {
    const first = !this.#closeCalled;
    this.#closeCalled = true;
    await this.#leave();
    const { world } = this.#group;
    if (first && world.failure && !world.observed) await this.#group.failed();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #leave(): Promise<void> {
    this.#left ??= this.#depart();
    return this.#left;
  }

  async #depart(): Promise<void> {
    const group = this.#group;
    group.closed = true;
    group.cancelPassive();
    if (this.#recovery.busy) await this.#recovery.busy;
    const { access } = this.#windows;
    if (access.signalling) await access.signalling;
    await this.#departure.leave(() => Promise.all([...this.#children].map((child) => child.#leave())));
    access.concealAll();
    this.#siblings.delete(this);
    if (this.#roots.size === 0) await group.station.end();
  }
}

class InspectedMember extends Member {}
announceMethods(InspectedMember, (member) => Member.groupOf(member).endpoint.inspector);

function newMember(...args: ConstructorParameters<typeof Member>): Member {
  return new (args[0].endpoint.inspector ? InspectedMember : Member)(...args);
}
