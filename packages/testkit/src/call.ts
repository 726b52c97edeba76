import type { Communicator, CountedResult, Data, TypedArray } from '@ccl/core';
import { newArray } from '@ccl/core/internal';
import { Guarded, take } from './guarded.js';
import { bytesOf, cut, difference, lengthOf, slice } from './oracle/arrays.js';
import { type Collective, type Expectation, oracle } from './oracle/oracle.js';

/** How a collective's arguments are passed. None of it changes the values that come out. */
export interface CallStyle {
  /** Where an operation has no in-place form, `'in place'` is `'separate'`. */
  readonly output?: 'omitted' | 'separate' | 'in place' | undefined;
  /** Use device buffers in place of typed arrays. */
  readonly onDevice?: boolean | undefined;
  /** Unused elements after each block, through `stride` or offsets, or else after the output of a V call. */
  readonly gap?: number | undefined;
  /** It must divide every count. */
  readonly rowLength?: number | undefined;
  /** Pass the counts that could be learned. */
  readonly countsGiven?: boolean | undefined;
  readonly prepared?: boolean | undefined;
  readonly label?: string | undefined;
  readonly timeoutMs?: number | undefined;
}

/** One collective, for all ranks. */
export interface Call extends Collective {
  readonly style?: CallStyle | undefined;
}

/** Pieces of a buffer, with where each starts. */
interface Spread {
  readonly pieces: readonly TypedArray[];
  readonly offsets: readonly number[];
  readonly length: number;
}

const expectations = new WeakMap<Call['inputs'], Map<string, Expectation[]>>();

/** The oracle is slow, so calls on the same inputs that must give the same result share its answer. */
function expectationsOf(call: Call): Expectation[] {
  const { inputs, style: _, algorithm, ...rest } = call;
  const [known, key] = [
    expectations.get(inputs) ?? new Map<string, Expectation[]>(),
    JSON.stringify([rest, algorithm === 'ring']),
  ];
  const all = known.get(key) ?? oracle(call);
  expectations.set(inputs, known.set(key, all));
  return all;
}

/** Where one rank's data lies, and the options that say so. */
function layOut(call: Call, rank: number) {
  const { operation, dtype, inputs, outputDtype = dtype, style = {} } = call;
  const { gap = 0, rowLength = 1, countsGiven } = style;
  const { output = newArray(outputDtype, 0), counts } = expectationsOf(call)[rank];
  const rows = (elements: readonly number[] | undefined) => elements?.map((count) => count / rowLength);
  const whole = (type: typeof dtype, array: TypedArray): Spread => ({
    pieces: [array],
    offsets: [0],
    length: lengthOf(type, array),
  });
  const spaced = (array: TypedArray, lengths: readonly number[]): Spread => {
    const offsets = lengths.map((_, i) =>
      lengths.slice(0, i).reduce((sum, length) => sum + length + gap * rowLength, 0),
    );
    return {
      pieces: cut(dtype, array, lengths),
      offsets,
      length: lengthOf(dtype, array) + lengths.length * gap * rowLength,
    };
  };
  let [sent, received] = [whole(dtype, inputs[rank]), whole(outputDtype, output)];
  const options: Record<string, unknown> = {};

  if (gap > 0 && ['allGather', 'reduceScatter', 'allToAll'].includes(operation)) {
    Object.assign(options, { count: counts[0], stride: counts[0] + gap });
    if (operation !== 'allGather') sent = spaced(inputs[rank], counts);
    if (operation !== 'reduceScatter') received = spaced(output, counts);
  } else if (operation === 'allToAllV' && call.matrix) {
    Object.assign(options, { sendCounts: rows(call.matrix[rank]), recvCounts: countsGiven ? rows(counts) : undefined });
    if (gap > 0) {
      [sent, received] = [spaced(inputs[rank], call.matrix[rank]), spaced(output, counts)];
      Object.assign(options, { sendOffsets: rows(sent.offsets), recvOffsets: rows(received.offsets) });
    }
  } else if (operation === 'allToAllVC') options.matrix = call.matrix?.map(rows);
  else if (/^(allG|g)atherV/.test(operation) && countsGiven)
    options.counts = rows(inputs.map((input) => lengthOf(dtype, input)));
  else if (operation === 'reduceScatterV' || countsGiven || rank === (call.root ?? 0))
    options.counts = rows(call.counts);
  if (/VC?$/.test(operation)) options.rowLength = rowLength;
  return { sent, received, options, counts: rows(counts) };
}

/** In place, the offsets of input and output in the one buffer that holds both. */
function inPlaceOffsets(call: Call, rank: number, sent: Spread, received: Spread): [number, number] | undefined {
  const { operation, dtype, inputs } = call;
  const before = (lengths: readonly number[]) => lengths.slice(0, rank).reduce((sum, length) => sum + length, 0);
  const all = expectationsOf(call);
  if (/ToAll/.test(operation) || !all[rank].output) return undefined;
  if (/gather/i.test(operation))
    return [received.offsets[rank] ?? before(inputs.map((input) => lengthOf(dtype, input))), 0];
  if (!/scatter/i.test(operation)) return [0, 0];
  return [0, sent.offsets[rank] ?? before(all.map(({ output }) => lengthOf(dtype, output as TypedArray)))];
}

/** Sets up one rank's buffers. What it returns issues the call at once, and then checks what came of it. */
export async function stageCall(comm: Communicator, call: Call): Promise<() => Promise<void>> {
  const { operation, dtype, op, root = 0, algorithm, outputDtype = dtype, style = {} } = call;
  const { rank } = comm;
  const { sent, received, options, counts } = layOut(call, rank);
  const [uneven, reduces] = [/VC?$/.test(operation), /reduce/i.test(operation)];
  const sendsNothing = /^scatter/.test(operation) && rank !== root;
  const worksInPlace = ['allReduce', 'reduce', 'broadcast'].includes(operation);
  const omitted = (style.output ?? 'omitted') === 'omitted' && !(sendsNothing && (!uneven || style.onDevice));
  const isShared = omitted ? worksInPlace : style.output === 'in place' && !sendsNothing;
  const shared = isShared ? inPlaceOffsets(call, rank, sent, received) : undefined;
  const [inputAt, outputAt] = shared ?? [0, 0];
  const capacity = received.length + (uneven && !shared ? (style.gap ?? 0) : 0);

  const input = new Guarded(dtype, shared ? Math.max(sent.length, capacity) : sent.length);
  const output = shared ? input : omitted ? undefined : new Guarded(outputDtype, capacity);
  sent.pieces.forEach((piece, i) => void input.expect(inputAt + sent.offsets[i], piece));
  for (const buffer of new Set([input, output])) await buffer?.realise(style.onDevice ? comm.device : undefined);
  received.pieces.forEach((piece, i) => void output?.expect(outputAt + received.offsets[i], piece));

  const data = sendsNothing ? undefined : input.view(inputAt, sent.length);
  const given = omitted ? undefined : output?.view(outputAt, capacity);
  const all = { ...options, dtype, op, root, algorithm, label: style.label, timeoutMs: style.timeoutMs, output: given };
  const isFixed = !uneven || operation === 'allToAllVC' || operation === 'reduceScatterV';
  // One signature stands for all of the operations here.
  const start =
    style.prepared && isFixed
      ? comm.prepare(operation as 'allToAllVC', data, all as never).start
      : () => comm[operation as 'allToAllVC'](data as Data, all as never);

  return async () => {
    const result: CountedResult = await start();
    const check = (what: string, problem: string | false | undefined) => {
      if (problem)
        throw new Error(
          `${operation} of ${dtype} by ${result.stats.algorithm}, on rank ${rank} of ${comm.size}: ${what}: ${problem}`,
        );
    };
    const receives = expectationsOf(call)[rank].output !== undefined;
    check(
      'algorithm',
      (algorithm ?? 'auto') !== 'auto' && result.stats.algorithm !== algorithm && `it is not ${algorithm}`,
    );
    check('counts', uneven && `${result.counts}` !== `${counts}` && `they are ${result.counts}, not ${counts}`);
    check('output', ArrayBuffer.isView(result.output) === !!style.onDevice && "it is not of the input's kind");
    if (output && receives)
      check('output', result.output !== (given ?? data) && 'it is not the buffer that was passed');
    else if (operation !== 'reduce') {
      const actual = await take(result.output);
      check('output', difference(outputDtype, actual, filled(call, received, lengthOf(outputDtype, actual)), reduces));
    }
    check('the input buffer', await input.difference(reduces && input === output));
    if (output !== input) check('the output buffer', await output?.difference(reduces));
  };
}

/** An allocated output: zeros with the pieces in place. It may end anywhere from the last piece to the last gap. */
function filled({ dtype }: Call, { pieces, offsets, length }: Spread, actualLength: number): TypedArray {
  const array = newArray(dtype, length);
  let end = 0;
  pieces.forEach((piece, i) => {
    bytesOf(slice(dtype, array, offsets[i], length)).set(bytesOf(piece));
    if (piece.length > 0) end = offsets[i] + lengthOf(dtype, piece);
  });
  return slice(dtype, array, 0, Math.max(end, actualLength));
}

/**
 * Makes this rank's part of a call, and throws unless the result is the oracle's, bit for bit, with nothing beside the
 * output changed.
 */
export async function checkCall(comm: Communicator, call: Call): Promise<void> {
  await (await stageCall(comm, call))();
}
