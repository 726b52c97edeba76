import { type DType, elementBytes } from '../data/dtype.js';
import { accumulatorOf } from '../data/reduction.js';
import { CHANNELS, type Form, formOf, type Operand, type PeerOperand, peerOperands, type Step } from './plan.js';
import type { Routine, Work } from './work.js';

/** One end of a queue. */
export interface QueueEnd {
  /** The start-up rank at the other end. */
  readonly peer: number;
  /** The number by which the receiving rank knows the queue. */
  readonly queue: number;
  /** For a queue of replies that fit their requests' slots, the requests' queue. Otherwise −1. */
  readonly replyTo: number;
  /** Whether each tile sent here gets such a reply. */
  readonly answered: boolean;
}

/** An operand, with its place and type worked out. One that is not a queue has the fields of {@link NO_QUEUE}. */
export interface Port extends QueueEnd {
  readonly kind: 'input' | 'output' | 'scratch' | 'queue';
  readonly holds: Form;
  readonly dtype: DType;
  /** Bytes into the buffer or the scratch space. A scratch port stays there for every tile. */
  readonly offset: number;
}

export const NO_QUEUE: QueueEnd = { peer: -1, queue: -1, replyTo: -1, answered: false };

export interface Instruction {
  /** In elements. An empty block still has one tile, so that every queue of a plan carries the fingerprint. */
  readonly length: number;
  /** False if it only moves bits. */
  readonly computes: boolean;
  readonly from: readonly Port[];
  readonly to: readonly Port[];
}

/** Work in the terms that an executor needs. */
export interface Program {
  readonly lanes: readonly { readonly follows: number; readonly tiles: number; readonly steps: Instruction[] }[];
  /** In elements, and equal on every rank. */
  readonly tileLength: number;
  readonly scratchBytes: number;
}

const SCRATCH_ALIGNMENT = 64;

/** The dtype in which each form of a work's elements is held. */
export function formTypesOf({
  dtype,
  outputDtype,
  op,
}: Pick<Work, 'dtype' | 'outputDtype' | 'op'>): Record<Form, DType> {
  return { input: dtype, partial: op ? accumulatorOf(dtype, op) : dtype, result: outputDtype };
}

/** The elements of a tile. The widest form must fit. */
export const tileLengthOf = ({ partial }: Record<Form, DType>, tileBytes: number): number =>
  Math.max(1, Math.floor(tileBytes / elementBytes(partial)));

/** The numbers of the queues by which a peer writes to a context. */
export const queuesOf = (context: number): number[] =>
  Array.from({ length: CHANNELS }, (_, channel) => context * CHANNELS + channel);

/** Resolves a plan's ranks and channels. `replies` says whether results are as wide as inputs, and so fit their slots. */
export function queueEndsOf({ plan, route }: Routine, replies = true) {
  const answered = new Set<number>();
  for (const { peer, replyTo } of peerOperands(plan, 'from'))
    if (replyTo !== undefined) answered.add(peer * CHANNELS + replyTo);
  return ({ peer, channel, replyTo }: PeerOperand, sending: boolean): QueueEnd => {
    const [reader, writer] = sending ? [peer, route.rank] : [route.rank, peer];
    return {
      peer: route.members[peer],
      queue: route.contexts[reader] * CHANNELS + channel,
      replyTo: replies && replyTo !== undefined ? route.contexts[writer] * CHANNELS + replyTo : -1,
      answered: replies && sending && answered.has(peer * CHANNELS + channel),
    };
  };
}

/** Whether a step does arithmetic in a call that has an op. Otherwise it only moves bits. */
export const combines = ({ from, to }: Step): boolean =>
  from.length * to.length > 0 && (from.length > 1 || formOf(from[0]) !== formOf(to[0]));

/** Resolves a plan's ranks, channels, blocks and forms, for links whose slots hold `tileBytes`. */
export function lower(work: Work, tileBytes: number): Program {
  const { plan, blocks } = work;
  const dtypes = formTypesOf(work);
  const widest = elementBytes(dtypes.partial);
  const tileLength = tileLengthOf(dtypes, tileBytes);
  const endOf = queueEndsOf(work, work.dtype === work.outputDtype);
  let scratchBytes = 0;

  const lanes = plan.lanes.map((lane) => {
    const longest = lane.steps.reduce((most, { block }) => Math.max(most, blocks[block].length), 1);
    const registerBytes = Math.ceil((Math.min(longest, tileLength) * widest) / SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
    const registers = new Map<number, number>();

    function port(operand: Operand, sending: boolean): Port {
      const holds = formOf(operand);
      const dtype = dtypes[holds];
      const portAt = (kind: Port['kind'], offset: number, { peer, queue, replyTo, answered } = NO_QUEUE): Port => {
        return { kind, holds, dtype, offset, peer, queue, replyTo, answered };
      };
      if ('buffer' in operand) return portAt(operand.buffer, blocks[operand.block].offset * elementBytes(dtype));
      if ('scratch' in operand) {
        if (!registers.has(operand.scratch)) {
          registers.set(operand.scratch, scratchBytes);
          scratchBytes += registerBytes;
        }
        return portAt('scratch', registers.get(operand.scratch) as number);
      }
      return portAt('queue', 0, endOf(operand, sending));
    }

    const steps = lane.steps.map((step) => ({
      length: blocks[step.block].length,
      computes: work.op !== undefined && combines(step),
      from: step.from.map((operand) => port(operand, false)),
      to: step.to.map((operand) => port(operand, true)),
    }));
    return { follows: lane.follows ?? -1, tiles: steps.length > 0 ? Math.ceil(longest / tileLength) : 0, steps };
  });
  return { lanes, tileLength, scratchBytes };
}
