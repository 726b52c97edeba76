import type { Communicator, Data, DeviceBuffer, DType, HostBuffer } from '@ccl/core';
import { elementBytes, newArray, viewAs } from '@ccl/core/internal';
import { oracle } from '@ccl/testkit/oracle';
import { blocksOf, shapeOf, skewed, type Variant } from '../operations.js';
import { EXERCISES } from './exercises.js';
import { bytesOf, countDifferences, fillBlocks, PERIOD, periodsOf } from './patterns.js';

export interface TrialSettings extends Variant {
  readonly operation: string;
  /** The larger of one rank's input and output. Where blocks are skewed, it is all of them together. */
  readonly size: number;
  readonly inPlace: boolean;
  /** Uses `prepare`, and buffers from `device.alloc`. */
  readonly prepared: boolean;
  /** Copies the input afresh before each call, so that no rank finds another's input still in its own cache. */
  readonly rewrite: boolean;
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** What a call takes, and its bytes on the host, which are only a copy if it is on a GPU. */
class Space {
  private constructor(
    private readonly dtype: DType,
    readonly bytes: Buffer,
    private readonly buffer: DeviceBuffer | undefined,
  ) {}

  static of({ device }: Communicator, { dtype, prepared }: TrialSettings, length: number): Space {
    const buffer = prepared || device.kind !== 'host' ? device.alloc(dtype, length) : undefined;
    return new Space(dtype, bytesOf((buffer as HostBuffer | undefined)?.array ?? newArray(dtype, length)), buffer);
  }

  get data(): Data {
    return this.buffer ?? viewAs(this.dtype, this.bytes);
  }

  part(start: number, length: number): Space {
    const width = elementBytes(this.dtype);
    return new Space(
      this.dtype,
      this.bytes.subarray(start * width, (start + length) * width),
      this.buffer?.view(start, start + length),
    );
  }

  async upload(): Promise<void> {
    if (this.buffer && !('array' in this.buffer)) await this.buffer.write(viewAs(this.dtype, this.bytes));
  }

  async download(): Promise<Buffer> {
    return this.buffer && !('array' in this.buffer) ? bytesOf(await this.buffer.read()) : this.bytes;
  }

  free(): void {
    this.buffer?.free();
  }
}

/** In place, the smaller of the two is the rank's own block of the other. */
function spacesOf(comm: Communicator, settings: TrialSettings, inputLength: number, outputLength: number): Space[] {
  // As with MPI_Bcast, the root sends its input and copies nothing.
  const isSource = settings.operation === 'broadcast' && comm.rank === settings.root;
  if (!settings.inPlace && !isSource)
    return [inputLength, outputLength].map((length) => Space.of(comm, settings, length));
  const whole = Space.of(comm, settings, Math.max(inputLength, outputLength));
  const isDivided = inputLength !== outputLength;
  const own = isDivided
    ? whole.part(comm.rank * Math.min(inputLength, outputLength), Math.min(inputLength, outputLength))
    : whole;
  return inputLength < outputLength ? [own, whole] : [whole, own];
}

/** One operation at one size, with its buffers. */
export async function trialOf(comm: Communicator, settings: TrialSettings) {
  const { rank, size: ranks } = comm;
  const { operation, dtype, op, root, algorithm, prepared } = settings;
  const { like, source, isSkewed, isExclusive, hasIndices, callOf, repeats = 1 } = EXERCISES[operation];
  const { call, divided } = shapeOf(like);
  const { count, bytes } = blocksOf(like, dtype, ranks, operation === 'barrier' ? 0 : settings.size);
  const counts = isSkewed ? skewed(count * ranks, ranks) : new Array<number>(ranks).fill(count);
  const sent = divided === 'input' || divided === 'both' ? counts : [counts[rank]];
  const arriving = divided === 'output' ? counts : divided === 'both' ? counts.map(() => counts[rank]) : [counts[rank]];
  const [input, output] = spacesOf(comm, settings, sum(sent), sum(arriving));
  const inputs = counts.map((_, each) => periodsOf(dtype, op, each, sent.length));
  // Each rank's index is its own number.
  const indices = hasIndices ? Space.of(comm, { ...settings, dtype: 'i32' }, count) : undefined;
  const indexPeriods = indices && counts.map((_, each) => new Int32Array(PERIOD).fill(each));

  async function reset(): Promise<void> {
    if (indices && indexPeriods) fillBlocks(indices.bytes, 'i32', indexPeriods[rank], [count]);
    await indices?.upload();
    output.bytes.fill(0xff);
    fillBlocks(input.bytes, dtype, inputs[rank], sent);
    await output.upload();
    await input.upload();
  }

  await reset();
  const pristine = settings.rewrite ? Buffer.from(input.bytes) : undefined;
  const { data } = input;
  const options = {
    output: output === input ? data : output.data,
    dtype,
    op,
    root,
    algorithm,
    ...(indices && { indices: indices.data }),
    ...(isExclusive && { exclusive: true }),
  };
  const { issue, end } = await callOf({ comm, input: data, counts, prepared, options });
  const rewriteAndIssue = () => {
    pristine?.copy(input.bytes);
    return issue();
  };

  /** Makes the call once, and counts the elements that are not what the oracle says. */
  async function countWrong(): Promise<number> {
    const collective = { operation: call, dtype, op, root: source?.(rank, ranks) ?? root, inputs };
    const due = oracle({ ...collective, exclusive: isExclusive, indices: indexPeriods })[rank];
    // No other rank may reach a window while it is being reset.
    await comm.barrier();
    await reset();
    await comm.barrier();
    await issue();
    const wrong = due.output ? countDifferences(await output.download(), dtype, due.output, arriving) : 0;
    return (
      wrong + (indices && due.indices ? countDifferences(await indices.download(), 'i32', due.indices, [count]) : 0)
    );
  }

  return {
    count,
    bytes,
    repeats,
    /** Each input read once and each output written once. */
    touchedBytes: input.bytes.length + output.bytes.length,
    call: pristine ? rewriteAndIssue : issue,
    countWrong,
    async end() {
      await end?.();
      for (const space of [input, output, indices]) space?.free();
    },
  };
}
