import { createHash } from 'node:crypto';
import type { Communicator } from '@ccl/core';
import { type Example, FEATURES, type Shard } from './corpus.js';

export const STEPS = 400;
const BATCH_PER_RANK = 16;
const LEARNING_RATE = 16;

export interface Report {
  /** On the held-out messages of all ranks. */
  readonly accuracy: number;
  readonly heldOut: number;
  readonly seconds: number;
  readonly sha256: string;
  readonly transports: readonly string[];
}

/** Features are scaled so that each message has length 1. */
const scaleOf = ({ features }: Example) => 1 / Math.sqrt(features.length);

function scoreOf(weights: Float32Array, example: Example): number {
  return example.features.reduce((sum, feature) => sum + weights[feature], 0) * scaleOf(example);
}

/** Logistic regression by data-parallel SGD: each rank has a share of every batch, and one all-reduce joins them. */
export async function train(
  comm: Communicator,
  shard: Shard,
  onStep: (done: number) => void,
  steps = STEPS,
): Promise<Report> {
  const weights = new Float32Array(FEATURES);
  const gradient = new Float32Array(FEATURES);
  await comm.barrier();
  const start = performance.now();

  for (let step = 0; step < steps; step++) {
    gradient.fill(0);
    for (let i = step * BATCH_PER_RANK; i < (step + 1) * BATCH_PER_RANK; i++) {
      const example = shard.training[i % shard.training.length];
      const error = 1 / (1 + Math.exp(-scoreOf(weights, example))) - Number(example.isSpam);
      const slope = (error * scaleOf(example)) / BATCH_PER_RANK;
      for (const feature of example.features) gradient[feature] += slope;
    }
    await comm.allReduce(gradient, { op: 'avg', label: 'gradient' });
    for (let i = 0; i < FEATURES; i++) weights[i] -= LEARNING_RATE * gradient[i];
    onStep(step + 1);
  }

  const seconds = (performance.now() - start) / 1000;
  const right = shard.heldOut.filter((example) => scoreOf(weights, example) > 0 === example.isSpam).length;
  const [allRight, heldOut] = (await comm.allReduce(Int32Array.of(right, shard.heldOut.length))).output;
  const hashes = await comm.allGatherObject(createHash('sha256').update(weights).digest('hex'));
  if (new Set(hashes).size > 1) throw new Error(`the ranks ended with different models: ${hashes.join(', ')}`);
  return { accuracy: allRight / heldOut, heldOut, seconds, sha256: hashes[0], transports: comm.info.transports };
}
