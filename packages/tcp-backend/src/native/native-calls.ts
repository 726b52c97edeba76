import { type Task, type Routine, type Compiled, onHost, isAttached, DETACHED, dtypeCode, accumulatorOf, opCode } from '@ccl/core/internal';
import { type Fault, type Block, type Start } from '@ccl/core/backend';
import { type NativeEngine } from './addon.js';
import { Shared, Real, Word, Outcome } from './shared.js';
import { encodeProgram } from './encode-program.js';
import { type TypedArray } from '@ccl/core';
import { forbidTransfer } from './pinning.js';

interface Parked {
  readonly task: Task;
  readonly settle: (fault: Fault | undefined) => void;
}

/** Starts plans in the addon, and keeps those that did not finish at once. */
export class NativeCalls {
  private readonly parked = new Map<number, Parked>();
  private lastTicket = 0;
  /** The table that is in the shared memory. */
  private blocks: readonly Block[] = [];

  constructor(
    private readonly engine: NativeEngine,
    private readonly shared: Shared,
  ) {}

  compile(routine: Routine): Compiled {
    // By whether results are as wide as inputs. Only then can replies go back in their requests' slots.
    const programs: ({ readonly address: number } | undefined)[] = [undefined, undefined];
    return (task) => {
      const { input, output } = task;
      const replies = input.dtype === output.dtype ? 1 : 0;
      programs[replies] ??= this.engine.compile(encodeProgram(routine, replies === 1));
      const program = programs[replies];
      onHost(input.memory);
      onHost(output.memory);
      return (call) => this.start(program.address, task, call);
    };
  }

  end(ticket: number, fault: Fault | undefined): void {
    const parked = this.parked.get(ticket);
    this.parked.delete(ticket);
    parked?.settle(fault ?? (isAttached(parked.task.input) && isAttached(parked.task.output) ? undefined : DETACHED));
  }

  clear(): void {
    this.parked.clear();
  }

  private start(address: number, task: Task, call: number): ReturnType<Start> {
    const { reals, words, inputStage, outputStage } = this.shared;
    const { input, output, op, blocks, fingerprint } = task;
    const isInPlace = input.memory === output.memory;
    const dtype = dtypeCode(input.dtype);
    reals[Real.Program] = address;
    words[Word.Call] = call;
    words[Word.FingerprintLow] = fingerprint.low;
    words[Word.FingerprintHigh] = fingerprint.high;
    words[Word.Dtype] = dtype;
    words[Word.PartialDtype] = op === undefined ? dtype : dtypeCode(accumulatorOf(input.dtype, op));
    words[Word.OutputDtype] = output.dtype === input.dtype ? dtype : dtypeCode(output.dtype);
    words[Word.Op] = op === undefined ? -1 : opCode(op);
    words[Word.IsInPlace] = isInPlace ? 1 : 0;
    words[Word.Yields] = task.yields ? 1 : 0;
    if (blocks !== this.blocks) this.writeBlocks(blocks);
    // A buffer can lose its memory while its call waits for its turn.
    if (!isAttached(input) || (!isInPlace && !isAttached(output))) return Promise.resolve(DETACHED);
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
    if (stagesOutput) (isInPlace ? inputStage : outputStage).store(output);
    return words[Word.Outcome] === Outcome.Ended ? undefined : this.park(task);
  }

  private writeBlocks(blocks: readonly Block[]): void {
    const { words, blocks: table } = this.shared;
    this.blocks = blocks;
    words[Word.BlockCount] = blocks.length;
    for (let index = 0; index < blocks.length; index++) {
      table[2 * index] = blocks[index].offset;
      table[2 * index + 1] = blocks[index].length;
    }
  }

  private park(task: Task): Promise<Fault | undefined> {
    const { engine } = this;
    const [input, output] = [onHost(task.input.memory), onHost(task.output.memory)];
    this.lastTicket = (this.lastTicket % (2 ** 31 - 1)) + 1;
    const ticket = this.lastTicket;
    // Marking the buffer of a WebAssembly memory would make Node abort when that grows.
    for (const buffer of new Set([input.buffer, output.buffer]))
      if (engine.hold(ticket, buffer)) forbidTransfer(buffer);
    engine.park(input, output, ticket);
    return new Promise((settle) => this.parked.set(ticket, { task, settle }));
  }
}
