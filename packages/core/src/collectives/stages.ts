import type { Descriptor } from '../backend/descriptor.js';
import { never } from '../call/call-promise.js';
import { NO_LIMITS } from '../call/options.js';
import { type FixedRequest, sum } from '../call/request.js';
import type { Stats } from '../call/results.js';
import { isOnHost, sliceOf, type View } from '../call/view.js';
import type { Mover } from '../p2p/mover.js';
import type { Pattern } from '../plan/pattern.js';
import type { Block } from '../plan/plan.js';
import type { Group } from '../progress/group.js';
import type { CallShape } from './call-shape.js';
import { Room } from './rooms.js';
import type { Routines } from './routines.js';
import type { Turn } from './sequence.js';

/** What a call of several plans needs of its communicator. */
export interface StageParts {
  readonly group: Group;
  readonly routines: Routines;
  readonly mover: Mover;
}

type Fields = Pick<Descriptor, 'op' | 'root' | 'algorithm' | 'width'>;

/** A collective on whole buffers that have been checked. */
export function stageOn(
  pattern: Pattern,
  { op, root, algorithm, width }: Fields,
  input: View,
  output: View,
): FixedRequest {
  const { dtype, length: count } = input;
  const outputDtype = output.dtype === dtype ? undefined : output.dtype;
  return {
    pattern,
    descriptor: { call: pattern, dtype, outputDtype, op, count, root, algorithm, width },
    limits: NO_LIMITS,
    input,
    output,
    result: output.data,
    allocated: false,
    stride: count,
    blocks: undefined,
    counts: undefined,
    variant: undefined,
    extension: undefined,
  };
}

/** `count` elements in pieces of at most `most`. There is always one. */
export function* piecesOf(count: number, most: number): Generator<Block> {
  for (let offset = 0; offset === 0 || offset < count; offset += most)
    yield { offset, length: Math.min(most, count - offset) };
}

/** One call that runs as several plans, with core's own work in between. Once it has failed, no method resolves. */
export class Stages {
  private readonly all: Stats[] = [];

  constructor(
    readonly parts: StageParts,
    readonly turn: Turn,
  ) {}

  /** Those of all the stages that have been counted. */
  get stats(): Stats {
    const total = (field: 'steps' | 'transferredBytes') => sum(this.all.map((stats) => stats[field]));
    return { algorithm: this.all[0].algorithm, steps: total('steps'), transferredBytes: total('transferredBytes') };
  }

  /** Selects a stage's plan, and counts it. */
  shapeOf(stage: FixedRequest): CallShape {
    const shape = this.parts.routines.stageOf(stage, this.turn.fingerprint);
    this.all.push(shape.stats());
    return shape;
  }

  /** `last` lets later collectives start. */
  run(stage: FixedRequest, last: boolean): Promise<void> | undefined {
    return this.turn.execute(this.shapeOf(stage).on(stage, false), last);
  }

  /** As `Mover.copy`. */
  copy(from: View, to: View, source?: Block, target?: Block): Promise<void> | undefined {
    const { group, mover } = this.parts;
    return group.world.failure ? never() : mover.copy(from, to, this.turn.orderings, source, target);
  }

  /** A block where it lies, if core may touch it there. */
  reach(view: View, block: Block): View | undefined {
    if (!isOnHost(view) || this.parts.group.inspector || this.turn.orderings) return undefined;
    return block.length === view.length ? view : sliceOf(view, block);
  }

  /** A copy of a block, for when it is out of reach or is to be left as it is. */
  async fetch(view: View, block: Block): Promise<Room> {
    const room = new Room(view.dtype, block.length);
    await this.copy(view, room.view, block);
    return room;
  }

  /** Whether the call still has its buffers. It throws if one has lost its memory. */
  mayTouch(...views: View[]): boolean {
    const { group } = this.parts;
    if (group.world.failure) return false;
    for (const view of views) group.checkAttached(view);
    return true;
  }
}
