import type { Work } from '../backend/endpoint.js';
import { type DType, elementBytes } from '../data/dtype.js';
import { accumulatorOf } from '../data/reduction.js';
import { CHANNELS, type Form, formOf, type Operand, peerOperands } from './plan.js';

/** An operand, with its place and type worked out. */
export interface Port {
  readonly kind: 'input' | 'output' | 'scratch' | 'queue';
  readonly holds: Form;
  readonly dtype: DType;
  /** Bytes into the buffer or the scratch space. A scratch port stays there for every tile. */
  readonly offset: number;
  /** For a queue, the start-up rank at its other end. */
  readonly peer: number;
  /** The number by which the receiving rank knows the queue. */
  readonly queue: number;
  /** For a queue of replies that fit their requests' slots, the requests' queue. Otherwise −1. */
  readonly replyTo: number;
  /** Whether each tile sent here gets such a reply. */
  readonly answered: boolean;
}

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
export function formTypesOf({ dtype, outputDtype, op }: Work): Record<Form, DType> {
  return { input: dtype, partial: op ? accumulatorOf(dtype, op) : dtype, result: outputDtype };
}

/** Resolves a plan's ranks, channels, blocks and forms, for links whose slots hold `tileBytes`. */
export function lower(work: Work, tileBytes: number): Program {
  const { plan, blocks, route } = work;
  const dtypes = formTypesOf(work);
  const widest = elementBytes(dtypes.partial);
  const tileLength = Math.max(1, Math.floor(tileBytes / widest));
  const replies = work.dtype === work.outputDtype;
  const answered = new Set<number>();
  for (const { peer, replyTo } of peerOperands(plan, 'from'))
    if (replyTo !== undefined) answered.add(peer * CHANNELS + replyTo);
  let scratchBytes = 0;

  const lanes = plan.lanes.map((lane) => {
    const longest = lane.steps.reduce((most, { block }) => Math.max(most, blocks[block].length), 1);
    const registerBytes = Math.ceil((Math.min(longest, tileLength) * widest) / SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
    const registers = new Map<number, number>();

    function port(operand: Operand, sending: boolean): Port {
      const holds = formOf(operand);
      const dtype = dtypes[holds];
      const local = (kind: Port['kind'], offset: number): Port => {
        return { kind, holds, dtype, offset, peer: -1, queue: -1, replyTo: -1, answered: false };
      };
      if ('buffer' in operand) return local(operand.buffer, blocks[operand.block].offset * elementBytes(dtype));
      if ('scratch' in operand) {
        if (!registers.has(operand.scratch)) {
          registers.set(operand.scratch, scratchBytes);
          scratchBytes += registerBytes;
        }
        return local('scratch', registers.get(operand.scratch) as number);
      }
      const [reader, writer] = sending ? [operand.peer, route.rank] : [route.rank, operand.peer];
      return {
        kind: 'queue',
        holds,
        dtype,
        offset: 0,
        peer: route.members[operand.peer],
        queue: route.contexts[reader] * CHANNELS + operand.channel,
        replyTo: replies && operand.replyTo !== undefined ? route.contexts[writer] * CHANNELS + operand.replyTo : -1,
        answered: replies && sending && answered.has(operand.peer * CHANNELS + operand.channel),
      };
    }

    const steps = lane.steps.map(({ from, to, block }) => ({
      length: blocks[block].length,
      computes:
        work.op !== undefined && from.length * to.length > 0 && (from.length > 1 || formOf(from[0]) !== formOf(to[0])),
      from: from.map((operand) => port(operand, false)),
      to: to.map((operand) => port(operand, true)),
    }));
    return { follows: lane.follows ?? -1, tiles: steps.length > 0 ? Math.ceil(longest / tileLength) : 0, steps };
  });
  return { lanes, tileLength, scratchBytes };
}

/** The payload that a rank's work sends to other ranks. */
export function bytesSent(work: Work): number {
  const dtypes = formTypesOf(work);
  let bytes = 0;
  for (const { steps } of work.plan.lanes) {
    for (const { to, block } of steps) {
      for (const operand of to)
        if ('peer' in operand) bytes += work.blocks[block].length * elementBytes(dtypes[operand.holds]);
    }
  }
  return bytes;
}
