// A replay runs every call for real, on ranks that never fail by themselves. Each rank's prompter decides what its program
// is told, and when. A call that failed in the record may still have given other ranks their data. So a failure is held
// back until nothing else can happen, by when every call that came before it has done all that it could.

import type { Communicator, HostDevice } from '@ccl/core';
import { communicatorOf, type Failure, newHostDevice } from '@ccl/core/backend';
import {
  ARRIVALS,
  type Deferred,
  deferred,
  Fifo,
  groupBy,
  onEnding,
  type Placing,
  ranksText,
  type Seating,
  sitesText,
  welcomed,
} from '@ccl/core/internal';
import { nextTurn } from '../turns.js';
import { type Company, type Farewell, Prompter, type Standing } from './prompter.js';
import { castOf, type RankRecord } from './rank-record.js';
import { Script } from './script.js';
import { Stage } from './stage.js';

const PLIGHTS_SHOWN = 8;

/** A process of the recorded job. */
interface Life {
  readonly prompter: Prompter;
  readonly device: HostDevice;
  /** A newcomer's first communicator. */
  readonly arrival: Deferred<Communicator<HostDevice> | undefined> | undefined;
}

/** What the ranks of a replay share. */
export class Theatre implements Company {
  /** By world rank. */
  private readonly lives = new Map<number, Life>();
  /** Those that have come and were not over by the last turn. */
  private prompters: Prompter[] = [];
  /** The communicators that `grow` has made. */
  private readonly stages = new Map<string, Stage>();
  /** The newcomers that were admitted and have no record. One that is killed on its way in leaves none. */
  private readonly unrecorded: number[] = [];
  private readonly tasks = new Fifo<() => void>();
  private isAwake = false;
  private stopListening: (() => void) | undefined;

  constructor(
    private readonly records: readonly RankRecord[],
    readonly farewell: Farewell | undefined,
  ) {
    for (const record of records) {
      const prompter = new Prompter(new Script(record), this);
      const arrival = record.head.worldRanks && deferred<Communicator<HostDevice> | undefined>();
      this.lives.set(prompter.rank, { prompter, device: newHostDevice(), arrival });
    }
  }

  /** Whether any rank has yet to close or vanish. */
  get isPlaying(): boolean {
    return this.prompters.some(({ seat }) => seat);
  }

  /** Gives the communicators of the first ranks, with the promise of each newcomer's. */
  open(): Communicator<HostDevice>[] {
    const lives = [...this.lives.values()];
    const stage = new Stage(this, this.records[0].head, 0);
    const endpoints = lives.filter(({ arrival }) => !arrival).map((life) => this.bringOn(stage, life));
    const arrivals = lives.flatMap(({ arrival }) => arrival?.promise ?? []);
    this.wake();
    return Object.defineProperty(
      endpoints.map((endpoint) => communicatorOf(endpoint)),
      ARRIVALS,
      { value: arrivals },
    );
  }

  seat(prompter: Prompter, placing: Placing, members: number): Seating {
    const [cast, { worldRanks = [] }] = [castOf(placing), placing];
    let stage = this.stages.get(cast);
    if (!stage) {
      stage = new Stage(this, placing, (prompter.seat?.generation ?? 0) + 1);
      this.stages.set(cast, stage);
      for (const rank of worldRanks.slice(members)) {
        const life = this.lives.get(rank);
        if (life?.arrival && castOf(life.prompter.script.record.head) === cast)
          life.arrival.resolve(welcomed(this.bringOn(stage, life), {}));
        else this.unrecorded.push(rank);
      }
    }
    const { device } = this.lives.get(prompter.rank) as Life;
    return { endpoint: stage.seat(prompter, placing, device), newcomers: [...worldRanks.keys()].slice(members) };
  }

  isExpected(worldRank: number): boolean {
    return this.lives.get(worldRank)?.prompter.seat !== undefined;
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

  /** Core is in the middle of a call now. */
  diverge(failure: Failure): void {
    queueMicrotask(() => {
      for (const prompter of this.prompters) prompter.abandon(failure);
    });
  }

  private bringOn(stage: Stage, { prompter, device }: Life) {
    this.prompters.push(prompter);
    return stage.seat(prompter, prompter.script.record.head, device);
  }

  private readonly turn = (): void => {
    const { tasks } = this;
    this.prompters = this.prompters.filter(({ isOver }) => !isOver);
    if (this.prompters.length === 0) for (const { arrival } of this.lives.values()) arrival?.resolve(undefined);
    const hadTasks = tasks.length > 0;
    const standings = this.prompters.map((prompter) => prompter.step());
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
    let first = this.prompters.filter((_, index) => standings[index] === 'failing');
    const measures: ((prompter: Prompter) => number)[] = [
      ({ seat }) => seat?.generation ?? 0,
      ({ failures, willVanish }) => 2 * failures + Number(willVanish),
    ];
    for (const measure of measures) {
      const least = Math.min(...first.map(measure));
      first = first.filter((prompter) => measure(prompter) === least);
    }
    for (const prompter of first) prompter.fail();
    return first.length > 0;
  }

  private giveUp(standings: readonly Standing[]): void {
    this.stopListening?.();
    const cut = [...this.lives.values()].map(({ prompter }) => prompter).filter(({ script }) => script.record.isCut);
    if (cut.length > 0) {
      const message = `the replay ends here, since ${cut[0].script.record.name} is cut short`;
      this.diverge({ code: 'PEER_LOST', message, worldRanks: cut.map(({ rank }) => rank) });
      return;
    }
    const stuck = this.prompters.filter((_, index) => standings[index] === 'running' || standings[index] === 'blocked');
    const plights = new Map(stuck.map((prompter) => [prompter.rank, prompter.plight()]));
    const worldRanks = [...plights.keys()].sort((a, b) => a - b);
    const groups = [...groupBy(worldRanks, (rank) => plights.get(rank)?.text)].slice(0, PLIGHTS_SHOWN);
    const sides = groups
      .map(([text, ranks]) => `${ranksText(ranks)} ${ranks.length > 1 ? 'are' : 'is'} ${text}`)
      .join('; ');
    const missing =
      this.unrecorded.length > 0
        ? `. It admitted ${ranksText(this.unrecorded)}, of which there is no record. Gather the files of all its hosts.`
        : '';
    const sites = sitesText(new Map(worldRanks.map((rank) => [rank, plights.get(rank)?.site])));
    const message = `the program differs from its record, and cannot go on as that does: ${sides}${missing}${sites}`;
    this.diverge({ code: 'MISMATCH', message, worldRanks });
  }
}
