import type { TypedArray } from '@ccl/core';
import type { Fault, Start } from '@ccl/core/backend';
import {
  accumulatorOf,
  type Compiled,
  DETACHED,
  DTYPE_CODES,
  isAttached,
  OP_CODES,
  onHost,
  type Routine,
  type Task,
} from '@ccl/core/internal';
import type { NativeEngine } from './addon.js';
import { encodeProgram } from './encode-program.js';
import { forbidTransfer } from './pinning.js';
import { Outcome, Real, type Shared, Word } from './shared.js';

interface Parked {
  readonly task: Task;
  readonly settle: (fault: Fault | undefined) => void;
}

/** Starts plans in the addon, and keeps those that did not finish at once. */
export class NativeCalls {
  private readonly parked = new Map<number, Parked>();
  private lastTicket = 0;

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
      if (!input.inHeap) onHost(input.memory);
      if (output !== input) onHost(output.memory);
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
    const { reals, words, blocks: table, inputStage, outputStage } = this.shared;
    const { input, output, op, blocks, fingerprint } = task;
    const isInPlace = input.memory === output.memory;
    const dtype = DTYPE_CODES[input.dtype];
    reals[Real.Program] = address;
    words[Word.Call] = call;
    words[Word.FingerprintLow] = fingerprint.low;
    words[Word.FingerprintHigh] = fingerprint.high;
    words[Word.Dtype] = dtype;
    words[Word.PartialDtype] = op === undefined ? dtype : DTYPE_CODES[accumulatorOf(input.dtype, op)];
    words[Word.OutputDtype] = output.dtype === input.dtype ? dtype : DTYPE_CODES[output.dtype];
    words[Word.Op] = op === undefined ? -1 : OP_CODES[op];
    words[Word.BlockCount] = blocks.length;
    words[Word.IsInPlace] = isInPlace ? 1 : 0;
    words[Word.Yields] = task.yields ? 1 : 0;
    for (let index = 0; index < blocks.length; index++) {
      table[2 * index] = blocks[index].offset;
      table[2 * index + 1] = blocks[index].length;
    }
    // An array can only have left the heap since it was checked, and been detached, if this call had to wait its turn.
    const stagesInput = input.inHeap && isAttached(input);
    const stagesOutput = isInPlace ? stagesInput : output.inHeap && isAttached(output);
    if (stagesInput) inputStage.load(input);
    if (stagesOutput && !isInPlace) outputStage.load(output);
    this.engine.start(
      stagesInput ? undefined : (input.memory as TypedArray),
      stagesOutput || isInPlace ? undefined : (output.memory as TypedArray),
    );
    if (stagesOutput) (isInPlace ? inputStage : outputStage).store(output);
    return words[Word.Outcome] === Outcome.Ended ? undefined : this.park(task);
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
