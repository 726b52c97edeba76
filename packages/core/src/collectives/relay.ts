// No endpoint can call a function of the program's. So for a custom op core follows the plan itself, and asks the
// endpoint only to move each tile. The algorithms, their order of combining and their bytes are those of any other op.

import { deferred, never } from '../call/call-promise.js';
import type { FixedRequest } from '../call/request.js';
import { bytesIn, newView } from '../call/view.js';
import type { CustomOp } from '../data/custom-op.js';
import { elementBytes, type TypedArray } from '../data/dtype.js';
import { pairwiseSplit } from '../data/reduction.js';
import { reasonText } from '../errors.js';
import { type Block, CHANNELS, type Lane, LEAST_QUEUE_DEPTH, type Operand, type PeerOperand } from '../plan/plan.js';
import { PIECE_BYTES, Room } from './rooms.js';
import { type Stages, stageOn } from './stages.js';

const NO_DATA = newView('u8', 0);

/** How far a lane has come. */
class Cursor {
  tile = 0;
  readonly registers = new Map<number, Room>();
  /** By queue, the latest sends. */
  readonly sends = new Map<number, (Promise<void> | undefined)[]>();
  private moved = deferred();

  moveTo(tile: number): void {
    this.tile = tile;
    this.moved.resolve();
    this.moved = deferred();
  }

  async pass(tile: number): Promise<void> {
    while (this.tile <= tile) await this.moved.promise;
  }
}

class Relay {
  private readonly tileLength: number;

  constructor(
    private readonly stages: Stages,
    private readonly request: FixedRequest,
    private readonly op: CustomOp,
    private readonly blocks: readonly Block[],
  ) {
    this.tileLength = Math.max(1, Math.floor(PIECE_BYTES / elementBytes(op.dtype) / op.width)) * op.width;
  }

  async follow({ steps }: Lane, cursor: Cursor, followed: Cursor | undefined): Promise<void> {
    const longest = Math.max(0, ...steps.map(({ block }) => this.blocks[block].length));
    for (; cursor.tile * this.tileLength < longest; cursor.moveTo(cursor.tile + 1)) {
      await followed?.pass(cursor.tile);
      for (const { from, to, block } of steps) {
        const length = Math.min(this.tileLength, this.blocks[block].length - cursor.tile * this.tileLength);
        if (length <= 0) continue;
        const value = await this.fold(from, cursor, length);
        for (const target of to) await this.write(target, cursor, value);
        value.leave();
      }
    }
    cursor.moveTo(Infinity);
    await Promise.all([...cursor.sends.values()].flat());
    for (const room of cursor.registers.values()) room.leave();
  }

  /** It takes the sources one at a time, and so holds only a tile for each level of the split. */
  private async fold(sources: readonly Operand[], cursor: Cursor, length: number): Promise<Room> {
    if (sources.length === 1) return this.read(sources[0], cursor, length);
    const middle = pairwiseSplit(sources.length);
    const left = await this.fold(sources.slice(0, middle), cursor, length);
    const right = await this.fold(sources.slice(middle), cursor, length);
    const { group } = this.stages.parts;
    try {
      if (this.stages.mayTouch()) this.op.combine(left.view.data as TypedArray, right.view.data as TypedArray);
    } catch (cause) {
      const text = `op ${JSON.stringify(this.op.name)} threw on rank ${group.rank}, in ${this.stages.turn.text()} saying`;
      group.fail('ABORTED', `${text}: ${reasonText(cause)}`, [group.rank], undefined, { cause });
    }
    right.leave();
    return this.stages.mayTouch() ? left : never();
  }

  /** Gives a copy, which `combine` may overwrite. */
  private async read(source: Operand, cursor: Cursor, length: number): Promise<Room> {
    const room = new Room(this.op.dtype, length);
    if ('buffer' in source)
      await this.stages.copy(this.request[source.buffer], room.view, this.tileOf(source.block, cursor, length));
    else if ('peer' in source) await this.move('receive', source, room);
    else bytesIn(room.view).set(bytesIn((cursor.registers.get(source.scratch) as Room).view));
    return room;
  }

  private async write(target: Operand, cursor: Cursor, value: Room): Promise<void> {
    const { view } = value;
    if ('buffer' in target)
      await this.stages.copy(view, this.request.output, undefined, this.tileOf(target.block, cursor, view.length));
    else if ('scratch' in target) {
      cursor.registers.get(target.scratch)?.leave();
      cursor.registers.set(target.scratch, value.share());
    } else {
      const queue = target.peer * CHANNELS + target.channel;
      const sends = cursor.sends.get(queue) ?? [];
      if (sends.length === LEAST_QUEUE_DEPTH) await sends.shift();
      const sent = Promise.resolve(this.move('send', target, value.share())).then(() => value.leave());
      cursor.sends.set(queue, [...sends, sent.catch((error) => this.stages.turn.pending.fail(error))]);
    }
  }

  private move(kind: 'send' | 'receive', { peer, channel }: PeerOperand, { view }: Room): Promise<void> | undefined {
    return this.stages.parts.mover.relay(kind, peer, channel, this.stages.turn.call, view);
  }

  private tileOf(block: number, { tile }: Cursor, length: number): Block {
    return { offset: this.blocks[block].offset + tile * this.tileLength, length };
  }
}

/**
 * Lets the ranks compare their calls before any of them calls the op, and leaves the queues free of earlier collectives.
 * It comes before a call's first `relay`, and no later collective may start before the call ends.
 */
export function meet({ parts, turn }: Stages): Promise<void> | undefined {
  const barrier = stageOn('barrier', {}, NO_DATA, NO_DATA);
  return turn.execute(parts.routines.stageOf(barrier, turn.fingerprint).on(barrier, false), false);
}

export async function relay(stages: Stages, request: FixedRequest, op: CustomOp): Promise<void> {
  const { plan, blocks } = stages.shapeOf(request);
  const [running, cursors] = [new Relay(stages, request, op, blocks), plan.lanes.map(() => new Cursor())];
  await Promise.all(plan.lanes.map((lane, index) => running.follow(lane, cursors[index], cursors[lane.follows ?? -1])));
}
