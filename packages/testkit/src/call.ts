import type { Communicator, CountedResult, Data } from '@ccl/core';
import { Guarded, take } from './guarded.js';
import { expectationsOf, filled, inPlaceOffsets, layOut } from './layout.js';
import { isLearned, isReduction, isUneven } from './operations.js';
import { difference, indexTypeOf, lengthOf } from './oracle/arrays.js';
import type { Collective } from './oracle/oracle.js';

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

async function indicesFor({ rank, device }: Communicator, call: Call) {
  const own = call.indices?.[rank];
  if (!own) return undefined;
  const buffer = new Guarded(indexTypeOf(own), own.length);
  buffer.expect(0, own);
  await buffer.realise(call.style?.onDevice ? device : undefined);
  buffer.expect(0, expectationsOf(call)[rank].indices ?? own);
  return { buffer, data: buffer.view(0, own.length) };
}

/** Sets up one rank's buffers. What it returns issues the call at once, and then checks what came of it. */
export async function stageCall(comm: Communicator, call: Call): Promise<() => Promise<void>> {
  const { operation, dtype, op, customOp, exclusive, root = 0, algorithm, outputDtype = dtype, style = {} } = call;
  const { rank } = comm;
  const { sent, received, options, counts } = layOut(call, rank);
  const [uneven, reduces] = [isUneven(operation), isReduction(operation)];
  const sendsNothing = /^scatter/.test(operation) && rank !== root;
  const worksInPlace = ['allReduce', 'reduce', 'broadcast', 'scan'].includes(operation);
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
  const indices = await indicesFor(comm, call);
  const reduction = { op: customOp ?? op, exclusive, indices: indices?.data };
  const all = {
    ...options,
    ...reduction,
    dtype,
    root,
    algorithm,
    label: style.label,
    timeoutMs: style.timeoutMs,
    output: given,
  };
  // One signature stands for all of the operations here.
  const start =
    style.prepared && !isLearned(operation)
      ? comm.prepare(operation as 'allToAllVC', data, all as never).start
      : () => comm[operation as 'allToAllVC'](data as Data, all as never);

  return async () => {
    const result: CountedResult & { readonly indices?: Data } = await start();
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
    check('indices', result.indices !== indices?.data && 'they are not the buffer that was passed');
    check('the indices', await indices?.buffer.difference(false));
    check('the input buffer', await input.difference(reduces && input === output));
    if (output !== input) check('the output buffer', await output?.difference(reduces));
  };
}

/**
 * Makes this rank's part of a call, and throws unless the result is the oracle's, bit for bit, with nothing beside the
 * output changed.
 */
export async function checkCall(comm: Communicator, call: Call): Promise<void> {
  await (await stageCall(comm, call))();
}
