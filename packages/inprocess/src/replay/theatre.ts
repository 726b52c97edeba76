// A replay runs every call for real, on ranks that never fail by themselves. Each rank's prompter decides what its program
// is told, and when. A call that failed in the record may still have given other ranks their data. So a failure is held
// back until nothing else can happen, by when every call that came before it has done all that it could.

import type { Deliver, Failure, Listener } from '@ccl/core/backend';
import { cached, Fifo, groupBy, onEnding, ranksText, sitesText } from '@ccl/core/internal';
import { nextTurn } from '../turns.js';
import { DeepQueue } from './deep-queue.js';
import { type Company, type Farewell, Prompter, type Standing } from './prompter.js';
import type { RankRecord } from './rank-record.js';
import { Script } from './script.js';

const EXITED = { code: 'PEER_LOST', message: 'it has ended', exited: true } as const;
const PLIGHTS_SHOWN = 8;

/** What the ranks of a replay share. */
export class Theatre implements Company {
  readonly prompters: readonly Prompter[];
  /** Each rank that has neither closed nor vanished. */
  readonly live: ({ readonly listener: Listener; readonly deliver: Deliver } | undefined)[] = [];
  /** For each rank, what tells its executor that a queue has changed. */
  readonly wakers: (() => void)[] = [];
  private readonly queues = new Map<string, DeepQueue>();
  private readonly contexts = new Map<string, readonly number[]>();
  private readonly tasks = new Fifo<() => void>();
  private isAwake = false;
  private stopListening: (() => void) | undefined;

  constructor(
    records: readonly RankRecord[],
    readonly farewell: Farewell | undefined,
  ) {
    this.prompters = records.map((record, rank) => new Prompter(rank, new Script(record), this));
  }

  queue(from: number, to: number, id: number): DeepQueue {
    return cached(
      this.queues,
      `${from} ${to} ${id}`,
      () => new DeepQueue(this.wakers[to], this.wakers[from]),
      Infinity,
    );
  }

  discard(from: number, to: number, id: number): void {
    this.queues.delete(`${from} ${to} ${id}`);
  }

  contextsFor(key: string, members: readonly number[]): readonly number[] {
    return cached(this.contexts, key, () => members.map((member) => this.prompters[member].puppet.reserve()), Infinity);
  }

  add(task: () => void): void {
    this.tasks.push(task);
    this.wake();
  }

  wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    this.stopListening?.();
    nextTurn(this.turn);
  }

  remove(rank: number): void {
    this.live[rank] = undefined;
    this.add(() => {
      for (const peer of this.live) peer?.listener.lost(rank, EXITED);
    });
  }

  /** Core is in the middle of a call now. */
  diverge(failure: Failure): void {
    queueMicrotask(() => {
      for (const prompter of this.prompters) if (!prompter.abandon(failure)) this.live[prompter.rank] = undefined;
    });
  }

  private readonly turn = (): void => {
    const { tasks, prompters } = this;
    const hadTasks = tasks.length > 0;
    const standings = prompters.map((prompter) => prompter.step());
    for (let left = tasks.length; left > 0; left--) tasks.shift()?.();
    const hasMoved = hadTasks || standings.includes('moved');
    if (hasMoved || (!standings.includes('running') && this.failFirst(standings))) nextTurn(this.turn);
    else {
      this.isAwake = false;
      if (standings.includes('running')) this.stopListening = onEnding('beforeExit', () => this.giveUp(standings));
      else if (standings.includes('blocked')) this.giveUp(standings);
    }
  };

  /** Fails the ranks whose failure is the earliest, and says whether there were any. A killed rank outlasts its world. */
  private failFirst(standings: readonly Standing[]): boolean {
    const failing = this.prompters.filter((_, rank) => standings[rank] === 'failing');
    const placeOf = ({ failures, willVanish }: Prompter) => 2 * failures + Number(willVanish);
    const first = Math.min(...failing.map(placeOf));
    for (const prompter of failing.filter((each) => placeOf(each) === first))
      if (!prompter.fail()) this.remove(prompter.rank);
    return failing.length > 0;
  }

  private giveUp(standings: readonly Standing[]): void {
    this.stopListening?.();
    const cut = this.prompters.filter(({ script }) => script.record.isCut);
    const stuck = [...standings.keys()].filter(
      (rank) => standings[rank] === 'running' || standings[rank] === 'blocked',
    );
    if (cut.length > 0) {
      const message = `the replay ends here, since ${cut[0].script.record.name} is cut short`;
      this.diverge({ code: 'PEER_LOST', message, worldRanks: cut.map(({ rank }) => rank) });
      return;
    }
    const plights = new Map(stuck.map((rank) => [rank, this.prompters[rank].plight()]));
    const groups = [...groupBy(stuck, (rank) => plights.get(rank)?.text)].slice(0, PLIGHTS_SHOWN);
    const sides = groups
      .map(([text, ranks]) => `${ranksText(ranks)} ${ranks.length > 1 ? 'are' : 'is'} ${text}`)
      .join('; ');
    const sites = sitesText(new Map(stuck.map((rank) => [rank, plights.get(rank)?.site])));
    const message = `the program differs from its record, and cannot go on as that does: ${sides}${sites}`;
    this.diverge({ code: 'MISMATCH', message, worldRanks: stuck });
  }
}
