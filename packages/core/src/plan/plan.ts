/**
 * What an operand's elements are, which gives their dtype: a rank's own input, a partial result in the accumulator
 * type, or the finished result. In a call that only moves data the three are alike.
 */
export type Form = 'input' | 'partial' | 'result';

/** Executors number a form by its index here. */
export const FORMS: readonly Form[] = ['input', 'partial', 'result'];

/** A block of one of the caller's buffers. */
export interface BufferOperand {
  readonly buffer: 'input' | 'output';
  readonly block: number;
}

/** A register that holds one tile and belongs to its lane. */
export interface ScratchOperand {
  readonly scratch: number;
  readonly holds: Form;
}

/** A queue from a peer (in `from`) or to it (in `to`). It has one writing lane and one reading lane. */
export interface PeerOperand {
  readonly peer: number;
  readonly channel: number;
  readonly holds: Form;
  /**
   * Set at both ends if each tile here answers one that went the other way on channel `replyTo`, and is written by
   * the step that read that one. So a tile may be lent even if its answer will overwrite it, and a link may
   * carry the answer back in the same slot.
   */
  readonly replyTo?: number;
}

/** What a step reads or writes. */
export type Operand = BufferOperand | ScratchOperand | PeerOperand;

/**
 * The one instruction: combine `from` pairwise, and write the outcome to every `to`, which all hold the same form.
 * A step that turns other forms into a result also finishes it: it divides an average and rounds.
 */
export interface Step {
  readonly from: readonly Operand[];
  readonly to: readonly Operand[];
  /** The block whose length every operand has. */
  readonly block: number;
}

/** Steps that run in order on the first tile of their blocks, then on the second, and so on. */
export interface Lane {
  readonly steps: readonly Step[];
  /** An earlier lane that must be done with a tile before this lane starts on it. */
  readonly follows?: number;
}

/** One rank's part of a call. It holds no addresses, counts or dtypes. Its lanes run side by side. */
export interface Plan {
  readonly lanes: readonly Lane[];
  /** Rounds of communication, as `stats.steps` reports them. */
  readonly rounds: number;
}

/** A range of elements in a buffer. */
export interface Block {
  readonly offset: number;
  readonly length: number;
}

/** The queues between two ranks of a communicator, in each direction. Collectives use all but the last. */
export const CHANNELS = 5;
export const TRANSFER_CHANNEL = CHANNELS - 1;

/** A link's queues hold at least this many tiles, and plans may count on it. */
export const LEAST_QUEUE_DEPTH = 2;

export function formOf(operand: Operand): Form {
  if ('buffer' in operand) return operand.buffer === 'input' ? 'input' : 'result';
  return operand.holds;
}

/** The operands on one side of all of a plan's steps that are queues. */
export function peerOperands(plan: Plan, side: 'from' | 'to'): PeerOperand[] {
  const operands: PeerOperand[] = [];
  for (const { steps } of plan.lanes) {
    for (const step of steps) for (const operand of step[side]) if ('peer' in operand) operands.push(operand);
  }
  return operands;
}
