import type { Messages } from '../backend/message.js';
import { type Deferred, deferred, never } from '../call/call-promise.js';
import { checkLimits, checkName, type Limits, limitsAnd, readOptions, type Unchecked } from '../call/options.js';
import type { Sequence } from '../collectives/sequence.js';
import type { Values } from '../collectives/values.js';
import { checkInteger, checkList, checkRank } from '../data/scalars.js';
import { CclError, invalid } from '../errors.js';
import { Fifo } from '../fifo.js';
import type { Route } from '../plan/work.js';
import type { Context } from '../progress/context.js';
import type { Group } from '../progress/group.js';

type Join = Messages['join'];

/** Makes the routes of new communicators. Each member picks its own context number and tells the others. */
export class Subgroups<C> {
  /**
   * For each sender and set of ranks, its joins in order. An entry is made by whichever comes first, the message or
   * the call that needs it, and removed by the other.
   */
  private readonly joins = new Map<string, { byMessage: boolean; entries: Fifo<Deferred<Join>> }>();
  /** How many joins each rank still owes. */
  private readonly awaited = new Map<number, number>();
  private readonly group: Group;

  constructor(
    private readonly context: Context,
    private readonly sequence: Sequence,
    private readonly values: Values,
    private readonly create: (route: Route) => C,
  ) {
    const { group, messenger } = context;
    this.group = group;
    messenger.on('join', (from, join) => {
      this.owe(from, -1);
      this.meet(from, join.ranks, true).resolve(join);
    });
    messenger.on('goodbye', (from) => this.owe(from, 0));
  }

  split(given: unknown): Promise<C | null> {
    const { sequence } = this;
    return sequence.attempt('split', () => {
      const options = readOptions(given, limitsAnd('color', 'key', 'name'));
      const name = this.nameIn(options);
      const { color, key = 0 } = options;
      if (color !== null && !Number.isSafeInteger(color)) throw invalid('color', 'an integer or null', color);
      const numbers = [(color ?? NaN) as number, checkInteger('key', key, Number.MIN_SAFE_INTEGER)];
      const descriptor = { call: 'split' } as const;
      return sequence.run(descriptor, checkLimits(options), async (turn) => {
        const context = color === null ? 0 : this.context.lease.reserve();
        const all = await this.values.gatherNumbers(turn, [...numbers, context]);
        if (color === null) return null;
        const ranks = [...all.keys()].filter((rank) => all[rank][0] === color).sort((a, b) => all[a][1] - all[b][1]);
        const contexts = ranks.map((rank) => all[rank][2]);
        return this.make(ranks, contexts, name);
      });
    });
  }

  subgroup(list: unknown, given: unknown): Promise<C> {
    const { group } = this;
    return group.attempt('subgroup', () => {
      const ranks = checkList('ranks', list).map((rank, i) => checkRank(`ranks[${i}]`, rank, group.size));
      if (new Set(ranks).size < ranks.length || !ranks.includes(group.rank)) {
        throw new CclError('INVALID_ARGUMENT', `ranks must list each member once, rank ${group.rank} among them`);
      }
      const options = readOptions(given, limitsAnd('name'));
      const [limits, name] = [checkLimits(options), this.nameIn(options)];
      const joined = this.context.lease.reserve();
      return this.join(ranks, joined, limits, name);
    });
  }

  /** A communicator that is given no name has its parent's. */
  private nameIn({ name }: Unchecked): string | undefined {
    return name === undefined ? this.group.route.name : checkName(name);
  }

  private join(ranks: number[], joined: number, limits: Limits, name: string | undefined): Promise<C> {
    const { group } = this;
    const { messenger, calls } = this.context;
    const ticket = calls.recorder.begin(`subgroup([${ranks}])`);
    const missing = new Set(ranks.filter((rank) => rank !== group.rank));
    const contexts = ranks.map(async (rank) => {
      if (rank === group.rank) return joined;
      messenger.post(rank, { type: 'join', ranks, joined });
      const arrival = this.meet(rank, ranks, false).promise;
      this.owe(rank, 1);
      const join = await arrival;
      missing.delete(rank);
      if (join.ranks.join() === ranks.join()) return join.joined;
      const sides = `rank ${rank} has subgroup([${join.ranks}]), rank ${group.rank} has subgroup([${ranks}])`;
      throw group.error('MISMATCH', sides, [Math.max(rank, group.rank)]);
    });
    const made = Promise.all(contexts).then((all) => this.make(ranks, all, name));
    return calls.track({ text: () => `subgroup([${ranks}])`, peers: () => [...missing] }, limits, made, ticket);
  }

  private owe(rank: number, joins: number): void {
    const owed = (this.awaited.get(rank) ?? 0) + joins;
    if (joins !== 0) this.awaited.set(rank, owed);
    if (owed > 0 && this.group.goodbyes.has(rank)) this.group.failForClosed(rank, 'a subgroup');
  }

  private meet(rank: number, ranks: readonly number[], byMessage: boolean): Deferred<Join> {
    const key = `${rank} ${ranks.toSorted((a, b) => a - b)}`;
    const waiting = this.joins.get(key) ?? { byMessage, entries: new Fifo() };
    if (waiting.byMessage !== byMessage) {
      if (waiting.entries.length === 1) this.joins.delete(key);
      return waiting.entries.shift() as Deferred<Join>;
    }
    const entry = deferred<Join>();
    waiting.entries.push(entry);
    this.joins.set(key, waiting);
    return entry;
  }

  /** After a failure the call has been rejected, and nobody would close what it made. */
  private make(ranks: number[], contexts: number[], name: string | undefined): C | Promise<never> {
    const { rank, route, world } = this.group;
    if (world.failure) return never();
    return this.create({
      rank: ranks.indexOf(rank),
      members: ranks.map((member) => route.members[member]),
      contexts,
      root: route.root ?? route,
      name,
    });
  }
}
