// One rank's part in a script. Ranks take the lines in one order and wait only for earlier ones, so none can deadlock.

import { setTimeout as sleep, setImmediate as turn } from 'node:timers/promises';
import { CclError, type Communicator, type ErrorCode, type Limits } from '@ccl/core';
import { FAULTS, type Group, isWithin, type Line, resolve, type Script } from './script.js';
import { derive, pick, type Scene, STEPS, takeInTurn } from './steps.js';

/** The backend's deadline. A call that reaches it has hung. */
export const PATIENCE_MS = 30_000;

/** A failure can come as late as the first check, and fail the communicator that a healthy `shrink` has made. */
const MOST_RECOVERIES = 3;

/** Rejects unless `call` rejects. An error of another code is passed on, for the model to judge. */
async function expectError(call: Promise<unknown>, code: ErrorCode): Promise<void> {
  const error = await call.then(
    () => new Error(`a call resolved where ${code} was due`),
    (error: unknown) => error,
  );
  if (!(error instanceof CclError && error.code === code)) throw error;
}

function abortedSoon(seed: number): AbortSignal {
  const controller = new AbortController();
  [
    () => controller.abort(),
    () => queueMicrotask(() => controller.abort()),
    () => setImmediate(() => controller.abort()),
  ][pick(3, seed, 5)]();
  return controller.signal;
}

class Player {
  readonly problems: string[] = [];
  private readonly comms = new Map<Group, Communicator>();
  /** The checks that have not been waited for. None rejects. */
  private pending: { readonly line: Line; readonly check: Promise<void> }[] = [];
  private readonly lines: readonly Line[];
  private readonly fault: Line['fault'];

  constructor(
    private readonly root: Communicator,
    script: Script,
    private readonly dawdles: boolean,
  ) {
    const model = resolve(script, root.size);
    this.comms.set(model.root, root);
    this.lines = model.lines;
    this.fault = model.lines.find(({ fault }) => fault)?.fault;
  }

  async play(): Promise<void> {
    const { root, fault } = this;
    for (const [index, line] of this.lines.entries()) {
      const comm = this.comms.get(line.group);
      const mood = pick(12, line.seed, root.rank, 6);
      if (mood < 3) await this.settle();
      else if (mood < 5 && this.dawdles) await (mood === 3 ? turn() : sleep(1));
      if (comm) await this.judged(line, this.take(line, comm, `${index}`));
    }
    await this.settle();
    if (fault?.kind !== 'an early end' || fault.rank !== root.rank) await this.recover();
  }

  private async settle(): Promise<void> {
    await Promise.all(this.pending.splice(0).map(({ check }) => check));
  }

  private async take(line: Line, comm: Communicator, label: string): Promise<unknown> {
    const { kind, seed, group, made } = line;
    const overlap = (check: Promise<unknown>) => void this.pending.push({ line, check: this.judged(line, check) });
    const fromAny = this.fault?.kind !== 'an early end';
    const scene: Scene = { comm, seed, label, limits: this.limitsOf(line), fromAny, overlap };
    if (line.isClosed) return expectError(comm.barrier(), 'CLOSED');
    if (line.fault) this.commit(line, line.fault, scene);
    if (kind === 'agree') return overlap(this.agree(scene));
    if (kind === 'refused')
      return overlap(expectError(comm.broadcast(new Int32Array(1), { root: comm.size }), 'INVALID_ARGUMENT'));
    if (kind === 'unanswered') return overlap(this.leaveUnanswered(scene));
    if (kind === 'close') {
      // Closing finishes collectives, and would cancel receives.
      const receives = ({ line }: { line: Line }) =>
        isWithin(line.group, group) && /messages|ring|unanswered/.test(line.kind);
      await Promise.all(this.pending.filter(receives).map(({ check }) => check));
      return overlap(comm.close(scene.limits));
    }
    if (kind !== 'derive') return STEPS[kind](scene);
    const child = await derive(scene, (made as Group).ranks);
    if (`${child?.worldRanks ?? made?.members}` !== `${made?.members}`) throw new Error(`it made ${child?.worldRanks}`);
    return child && this.comms.set(made as Group, child);
  }

  private limitsOf({ seed, fault }: Line): Limits {
    const own = fault?.rank === this.root.rank ? fault.kind : undefined;
    if (own === 'a short deadline') return { timeoutMs: pick(2, seed, 5) };
    if (own === 'a signal') return { signal: abortedSoon(seed) };
    return [{}, { timeoutMs: PATIENCE_MS }, { signal: new AbortController().signal }][pick(3, seed, this.root.rank)];
  }

  private commit({ seed }: Line, { kind, rank }: NonNullable<Line['fault']>, { comm, overlap }: Scene): void {
    const isOwn = rank === this.root.rank;
    if (FAULTS[kind][0] === 'MISMATCH') {
      if (isOwn && kind === 'an extra call') overlap(comm.barrier());
      const data = new Int32Array([2, 100_000][pick(2, seed, 5)] + Number(isOwn && kind === 'another count'));
      const isRefused = isOwn && kind === 'a wrong argument';
      const call = comm.allReduce(data, isRefused ? { timeoutMs: -1 } : {});
      overlap(expectError(call, isRefused ? 'INVALID_ARGUMENT' : 'MISMATCH'));
    } else if (isOwn && kind === 'an abort') comm.abort('on purpose');
    else if (isOwn && kind === 'an early close') overlap(comm === this.root ? Promise.resolve() : comm.close());
    else if (isOwn && kind === 'an early end') overlap(this.root.close());
  }

  private async agree({ comm, seed }: Scene): Promise<void> {
    const flags = comm.worldRanks.map((rank) => pick(5, seed, rank) > 0);
    const verdict = await comm.agree(flags[comm.rank]);
    const stayed = flags.filter((_, rank) => this.fault?.kind !== 'an early end' || rank !== this.fault.rank);
    if (verdict !== flags.every(Boolean) && verdict !== stayed.every(Boolean))
      throw new Error(`agree gave ${verdict} for ${flags}`);
  }

  /** A receive that nothing matches ends alone. */
  private leaveUnanswered({ comm, seed }: Scene): Promise<void> {
    const [from, isTimed] = [pick(comm.size, seed), pick(2, seed, 1) === 0];
    const limits = isTimed ? { timeoutMs: 1 } : { signal: abortedSoon(seed) };
    // Its sender would be missed if it closed first.
    const call = comm.recv(new Int32Array(1), { from: comm === this.root ? from : comm.rank, tag: -1, ...limits });
    return expectError(call, isTimed ? 'TIMEOUT' : 'ABORTED');
  }

  /** Notes what the model does not allow. A rank that has given up a call of its own then aborts, as a program would. */
  private async judged(line: Line | undefined, check: Promise<unknown>): Promise<void> {
    const { root, fault } = this;
    try {
      await check;
    } catch (error) {
      const codes: ErrorCode[] = fault ? FAULTS[fault.kind] : [];
      const isAllowed =
        error instanceof CclError && codes.includes(error.code) && !error.message.includes(`${PATIENCE_MS} ms`);
      const where = line ? `line ${this.lines.indexOf(line)} (${line.kind} on ${line.group.members})` : 'recovery';
      if (!isAllowed) this.problems.push(`rank ${root.rank}, ${where}: ${(error as CclError).code ?? ''} ${error}`);
      if (!isAllowed || (fault?.rank === root.rank && codes.includes('ABORTED'))) root.abort();
    }
  }

  /** Whatever has happened, the ranks that are left get a communicator that works. */
  private async recover(): Promise<void> {
    const mustFail = this.fault && /count|extra|wrong|abort|end/.test(this.fault.kind);
    let comm = this.root;
    for (let round = 0; round <= MOST_RECOVERIES; round++) {
      const scene = { comm, seed: this.lines[0].seed, label: '100', limits: {}, fromAny: false };
      const check = takeInTurn([STEPS.allocated, STEPS.ring, STEPS.barrier], scene);
      await this.judged(undefined, check);
      const works = await comm.agree(
        await check.then(
          () => true,
          () => false,
        ),
      );
      if (works && round === 0 && mustFail)
        this.problems.push(`rank ${this.root.rank} never heard of ${this.fault?.kind}`);
      if (works) return;
      comm = await comm.shrink();
      const due = this.root.worldRanks.filter(
        (rank) => this.fault?.kind !== 'an early end' || rank !== this.fault.rank,
      );
      if (`${comm.worldRanks}` !== `${due}`) this.problems.push(`shrink kept ranks ${comm.worldRanks}, not ${due}`);
    }
    this.problems.push(`rank ${this.root.rank} did not recover`);
  }
}

/** Plays this rank's part, and throws what the model does not allow. With `dawdles`, ranks also pause in real time. */
export async function play(comm: Communicator, script: Script, dawdles: boolean): Promise<void> {
  const player = new Player(comm, script, dawdles);
  await player.play().catch((error) => player.problems.push(`rank ${comm.rank}: ${error}`));
  if (player.problems.length > 0) throw new Error(player.problems.slice(0, 3).join('\n'));
}
