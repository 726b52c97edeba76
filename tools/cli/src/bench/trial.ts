import { type Algorithm, type Communicator, type DType, encode, type ReduceOp, type TypedArray } from '@ccl/core';
import { elementBytes, newArray, viewAs } from '@ccl/core/backend';
import { oracle } from '@ccl/testkit/oracle';
import { blocksOf, type OperationName, shapeOf } from '../operations.js';

/** Each block repeats after this many elements. It is prime, so a misplaced tile cannot go unnoticed. */
const PERIOD = 251;

export interface TrialSettings {
  readonly operation: OperationName;
  readonly dtype: DType;
  readonly op: ReduceOp;
  readonly root: number;
  readonly algorithm: Algorithm | 'auto';
  readonly prepared: boolean;
  /** Copies the input afresh before each call, so that no rank finds another's input still in its own cache. */
  readonly rewrite: boolean;
}

const bytesOf = (array: TypedArray) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** One period of each block of a rank's input. The values give the same result in any order, the ring's included. */
function patternOf({ dtype, op }: TrialSettings, rank: number, blocks: number): TypedArray {
  const length = PERIOD * blocks * (dtype.startsWith('c') ? 2 : 1);
  const valueAt = (index: number) => (index * 37 + rank * 101) % 241;
  const numbers = Array.from({ length }, (_, index) =>
    op === 'prod' ? (-1) ** valueAt(index) : valueAt(index) % (dtype === 'bool' ? 2 : 241),
  );
  return encode(dtype, numbers);
}

/** Repeats each of a pattern's periods to the length of a block. */
function expand(dtype: DType, pattern: TypedArray, blockLength: number): TypedArray {
  const [periodBytes, blockBytes] = [PERIOD * elementBytes(dtype), blockLength * elementBytes(dtype)];
  const blocks = pattern.byteLength / periodBytes;
  const array = newArray(dtype, blocks * blockLength);
  for (let block = 0; block < blocks; block++) {
    const period = bytesOf(pattern).subarray(block * periodBytes, (block + 1) * periodBytes);
    bytesOf(array)
      .subarray(block * blockBytes, (block + 1) * blockBytes)
      .fill(period);
  }
  return array;
}

/** How many elements of `actual` differ from the expected periods, each repeated to the length of a block. */
function countDifferences(dtype: DType, actual: Buffer, expected: Buffer, blockLength: number): number {
  const width = elementBytes(dtype);
  let wrong = 0;
  for (let block = 0; block * PERIOD * width < expected.length; block++) {
    const period = expected.subarray(block * PERIOD * width);
    for (let start = 0; start < blockLength; start += PERIOD) {
      const [at, bytes] = [(block * blockLength + start) * width, Math.min(PERIOD, blockLength - start) * width];
      if (actual.compare(period, 0, bytes, at, at + bytes) === 0) continue;
      for (let i = 0; i < bytes; i += width)
        if (actual.compare(period, i, i + width, at + i, at + i + width) !== 0) wrong++;
    }
  }
  return wrong;
}

/** An array where the benchmark uses it: itself on the host, and a copy of it on a GPU. */
function placed({ device }: Communicator, dtype: DType, array: TypedArray) {
  const buffer = device.kind === 'host' ? undefined : device.alloc(dtype, array.byteLength / elementBytes(dtype));
  return {
    data: buffer ?? array,
    bytes: bytesOf(array),
    upload: () => buffer?.write(viewAs(dtype, array)),
    download: async () => bytesOf((await buffer?.read()) ?? array),
    free: () => buffer?.free(),
  };
}

/** One collective at one size, out of place, with its buffers. Size is the larger of one rank's input and output. */
export async function trialOf(comm: Communicator, settings: TrialSettings, size: number) {
  const { dtype, op, root, algorithm } = settings;
  const { call, divided } = shapeOf(settings.operation);
  const { blocks, count: blockLength, bytes } = blocksOf(settings.operation, dtype, comm.size, size);
  const inputs = comm.worldRanks.map((_, rank) => patternOf(settings, rank, divided === 'output' ? 1 : blocks));
  const input = placed(comm, dtype, expand(dtype, inputs[comm.rank], blockLength));
  await input.upload();
  const pristine = settings.rewrite ? Buffer.from(input.bytes) : undefined;
  // As with MPI_Bcast, the root sends its input and copies nothing.
  const isSource = call === 'broadcast' && comm.rank === root;
  const output = isSource
    ? input
    : placed(comm, dtype, newArray(dtype, blockLength * (divided === 'input' ? 1 : blocks)));
  const options = { output: output.data, dtype, op, root, algorithm };
  // One signature stands for all of the operations here.
  const name = call as 'allReduce';
  const issue = settings.prepared
    ? comm.prepare(name, input.data, options).start
    : comm[name].bind(comm, input.data, options);

  const rewriteAndIssue = () => {
    pristine?.copy(input.bytes);
    return issue();
  };

  /** Makes the call once, and counts the elements that are not what the oracle says. */
  async function countWrong(): Promise<number> {
    const expected = oracle({ operation: call, dtype, op, root, inputs })[comm.rank].output;
    if (!isSource) output.bytes.fill(0xff);
    await output.upload();
    await issue();
    return expected ? countDifferences(dtype, await output.download(), bytesOf(expected), blockLength) : 0;
  }

  return {
    count: blockLength,
    bytes,
    /** Each input read once and each output written once. */
    touchedBytes: input.bytes.length + output.bytes.length,
    call: pristine ? rewriteAndIssue : issue,
    countWrong,
    free: () => [input, output].map(({ free }) => free()),
  };
}
