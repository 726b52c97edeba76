import { Stage } from '@ccl/core/internal';
import { headBytesFor } from '@ccl/wire/internal';

export const STAGE_BYTES = 64;
const FIXED_BYTES = 320;

/** The places in `reals`. */
export enum Real {
  Program,
  ByteOffset,
  SpinMs,
  InputBytes,
  OutputBytes,
}

/** The places in `words`. */
export enum Word {
  Outcome,
  Call,
  FingerprintLow,
  FingerprintHigh,
  Dtype,
  PartialDtype,
  OutputDtype,
  Op,
  BlockCount,
  IsInPlace,
  Yields,
  Peer,
  HeadBytes,
  BodyBytes,
  IsCorked,
  IsNewShape,
  Ticket,
}

export enum Outcome {
  Idle,
  Busy,
  Envelope,
  Ended,
  Failed,
}

/** The memory through which numbers go to the addon and come back. native/addon/host.cc has the same layout. */
export class Shared {
  readonly buffer: ArrayBuffer;
  readonly inputStage: Stage;
  readonly outputStage: Stage;
  readonly bodyStage: Stage;
  readonly reals: Float64Array;
  readonly words: Int32Array;
  readonly outgoingHead: DataView;
  readonly incomingHead: DataView;
  /** An offset and a length for each block of a call. */
  readonly blocks: Float64Array;

  constructor(ranks: number) {
    const [headBytes, tableLength] = [headBytesFor(ranks), 4 * (ranks + 1)];
    const buffer = new ArrayBuffer(FIXED_BYTES + 2 * headBytes + 8 * tableLength);
    this.buffer = buffer;
    this.inputStage = new Stage(buffer, 0);
    this.outputStage = new Stage(buffer, STAGE_BYTES);
    this.bodyStage = new Stage(buffer, 2 * STAGE_BYTES);
    this.reals = new Float64Array(buffer, 3 * STAGE_BYTES, Real.OutputBytes + 1);
    this.words = new Int32Array(buffer, 3 * STAGE_BYTES + this.reals.byteLength, Word.Ticket + 1);
    this.outgoingHead = new DataView(buffer, FIXED_BYTES, headBytes);
    this.incomingHead = new DataView(buffer, FIXED_BYTES + headBytes, headBytes);
    this.blocks = new Float64Array(buffer, FIXED_BYTES + 2 * headBytes, tableLength);
  }
}
