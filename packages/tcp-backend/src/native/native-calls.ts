import type { TypedArray } from '@ccl/core';
import type { Fault, Start } from '@ccl/core/backend';
import {
  accumulatorOf,
  type Compiled,
  DETACHED,
  dtypeCode,
  isAttached,
  onHost,
  opCode,
  type Routine,
  type Shape,
  type Span,
} from '@ccl/core/internal';
import type { NativeEngine } from './addon.js';
import { encodeProgram } from './encode-program.js';
import { forbidTransfer } from './pinning.js';
import { Outcome, Real, type Shared, Word } from './shared.js';

interface Parked {
  readonly input: Span;
  readonly output: Span;
  readonly settle: (fault: Fault | undefined) => void;
}

interface NativeProgram {
  readonly address: number;
}

/** Starts plans in the addon, and keeps those that did not finish at once. */
export class NativeCalls {
  private readonly parked = new Map<number, Parked>();
  private lastTicket = 0;
  private shapes = 0;
  /** Stands for the program and shape that are in the shared memory. */
  private written = 0;

  constructor(
    private readonly engine: NativeEngine,
    private readonly shared: Shared,
  ) {}

  compile(routine: Routine): Compiled {
    const program = this.engine.compile(encodeProgram(routine));
    return (shape) => {
      const id = ++this.shapes;
      return (input, output) => {
        onHost(input.memory);
        onHost(output.memory);
        return (call) => {
          if (this.written !== id) this.write(id, program, shape);
          return this.start(input, output, call);
        };
      };
    };
  }

  end(ticket: number, fault: Fault | undefined): void {
    const parked = this.parked.get(ticket);
    this.parked.delete(ticket);
    parked?.settle(fault ?? (isAttached(parked.input) && isAttached(parked.output) ? undefined : DETACHED));
  }

  clear(): void {
    this.parked.clear();
  }

  private write(id: number, program: NativeProgram, shape: Shape): void {
    const { reals, words, blocks: table } = this.shared;
    const { dtype, outputDtype, op, blocks, fingerprint } = shape;
    this.written = id;
    reals[Real.Program] = program.address;
    words[Word.IsNewShape] = 1;
    words[Word.FingerprintLow] = fingerprint.low;
    words[Word.FingerprintHigh] = fingerprint.high;
    words[Word.Dtype] = dtypeCode(dtype);
    words[Word.PartialDtype] = dtypeCode(op === undefined ? dtype : accumulatorOf(dtype, op));
    words[Word.OutputDtype] = dtypeCode(outputDtype);
    words[Word.Op] = op === undefined ? -1 : opCode(op);
    words[Word.Yields] = shape.yields ? 1 : 0;
    words[Word.BlockCount] = blocks.length;
    for (let index = 0; index < blocks.length; index++) {
      table[2 * index] = blocks[index].offset;
      table[2 * index + 1] = blocks[index].length;
    }
  }

  private start(input: Span, output: Span, call: number): ReturnType<Start> {
    const { reals, words, inputStage, outputStage } = this.shared;
    const isInPlace = input.memory === output.memory;
    // A buffer can lose its memory while its call waits for its turn.
    if (!isAttached(input) || (!isInPlace && !isAttached(output))) return Promise.resolve(DETACHED);
    words[Word.Call] = call;
    words[Word.IsInPlace] = isInPlace ? 1 : 0;
    reals[Real.InputBytes] = input.byteLength;
    reals[Real.OutputBytes] = output.byteLength;
    const stagesInput = input.inHeap !== undefined;
    const stagesOutput = isInPlace ? stagesInput : output.inHeap !== undefined;
    if (stagesInput) inputStage.load(input);
    if (stagesOutput && !isInPlace) outputStage.load(output);
    this.engine.start(
      stagesInput ? undefined : (input.memory as TypedArray),
      stagesOutput || isInPlace ? undefined : (output.memory as TypedArray),
    );
    if (stagesOutput) (isInPlace ? inputStage : outputStage).store(isInPlace ? input : output);
    return words[Word.Outcome] === Outcome.Ended ? undefined : this.park(input, output);
  }

  private park(input: Span, output: Span): Promise<Fault | undefined> {
    const { engine } = this;
    const [from, to] = [onHost(input.memory), onHost(output.memory)];
    this.lastTicket = (this.lastTicket % (2 ** 31 - 1)) + 1;
    const ticket = this.lastTicket;
    this.hold(ticket, from.buffer);
    if (to.buffer !== from.buffer) this.hold(ticket, to.buffer);
    engine.park(from, to, ticket);
    return new Promise((settle) => this.parked.set(ticket, { input, output, settle }));
  }

  /** Marking the buffer of a WebAssembly memory would make Node abort when that grows. */
  private hold(ticket: number, buffer: ArrayBufferLike): void {
    if (this.engine.hold(ticket, buffer)) forbidTransfer(buffer);
  }
}
