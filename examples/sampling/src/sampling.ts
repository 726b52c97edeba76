// With tensor parallelism each rank has the logits of only its share of the vocabulary. Choosing the next tokens then
// takes a few numbers for each sequence, where gathering the logits would take the whole vocabulary.

import { type Communicator, defineOp } from '@ccl/core';

/** One rank's logits: a row for each sequence, and a column for each token from `firstToken` on. */
export interface Shard {
  readonly firstToken: number;
  readonly rows: readonly Float32Array[];
}

/** Each record is the greatest logit, and the sum of exp(logit − greatest), which therefore cannot overflow. */
const softmaxTotal = defineOp({
  name: 'softmax total',
  dtype: 'f64',
  width: 2,
  identity: [-Infinity, 0],
  combine(left, right) {
    for (let i = 0; i < left.length; i += 2) {
      const peak = Math.max(left[i], right[i]);
      left[i + 1] = left[i + 1] * weightOf(left[i], peak) + right[i + 1] * weightOf(right[i], peak);
      left[i] = peak;
    }
  },
});

/** A token that is masked has no weight, even if all are. */
const weightOf = (logit: number, peak: number) => (logit === -Infinity ? 0 : Math.exp(logit - peak));
const peakOf = (row: Float32Array) => row.reduce((most, logit) => Math.max(most, logit), -Infinity);
const massOf = (row: Float32Array, peak: number) => row.reduce((sum, logit) => sum + weightOf(logit, peak), 0);

/** The likeliest token of each sequence. A tie goes to the lowest token. */
export async function greedy(comm: Communicator, { firstToken, rows }: Shard): Promise<Int32Array> {
  const peaks = Float32Array.from(rows, peakOf);
  const tokens = Int32Array.from(rows, (row, sequence) => firstToken + row.indexOf(peaks[sequence]));
  return (await comm.allReduce(peaks, { op: 'max', indices: tokens })).indices;
}

/** For each sequence, the token at which the cumulative probability passes its draw, which is from 0 up to 1. */
export async function sample(comm: Communicator, { firstToken, rows }: Shard, draws: readonly number[]) {
  const totals = Float64Array.from(rows.flatMap((row) => [peakOf(row), massOf(row, peakOf(row))]));
  await comm.allReduce(totals, { op: softmaxTotal });
  const masses = Float64Array.from(rows, (row, sequence) => massOf(row, totals[2 * sequence]));
  const { output: before } = await comm.scan(masses, { exclusive: true });

  // Each rank offers the last of its tokens that start at or below the draw. Rounding then cannot leave a gap.
  const tokens = Int32Array.from(rows, (row, sequence) => {
    const [peak, total] = totals.subarray(2 * sequence);
    let [mass, last] = [before[sequence], -1];
    for (let token = 0; token < row.length && mass <= draws[sequence] * total; mass += weightOf(row[token++], peak))
      if (weightOf(row[token], peak) > 0) last = firstToken + token;
    return last;
  });
  return (await comm.allReduce(tokens, { op: 'max' })).output;
}
