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
  readonly sha256: string;
}

/** Features are scaled so that each message has length 1. */
const scaleOf = ({ features }: Example) => 1 / Math.sqrt(features.length);

/** Logistic regression, trained by SGD. */
export class Model {
  readonly weights = new Float32Array(FEATURES);
  private readonly gradient = new Float32Array(FEATURES);

  scoreOf(example: Example): number {
    return example.features.reduce((sum, feature) => sum + this.weights[feature], 0) * scaleOf(example);
  }

  /** The gradient on one rank's share of a step's batch. The array is reused. */
  gradientAt(step: number, { training }: Shard): Float32Array {
    const gradient = this.gradient.fill(0);
    for (let i = step * BATCH_PER_RANK; i < (step + 1) * BATCH_PER_RANK; i++) {
      const example = training[i % training.length];
      const error = 1 / (1 + Math.exp(-this.scoreOf(example))) - Number(example.isSpam);
      const slope = (error * scaleOf(example)) / BATCH_PER_RANK;
      for (const feature of example.features) gradient[feature] += slope;
    }
    return gradient;
  }

  descend(gradient: Float32Array): void {
    const { weights } = this;
    for (let i = 0; i < FEATURES; i++) weights[i] -= LEARNING_RATE * gradient[i];
  }
}

/** Collective. It throws if the ranks' models differ. */
export async function evaluate(comm: Communicator, model: Model, shard: Shard): Promise<Report> {
  const right = shard.heldOut.filter((example) => model.scoreOf(example) > 0 === example.isSpam).length;
  const [allRight, heldOut] = (await comm.allReduce(Int32Array.of(right, shard.heldOut.length))).output;
  const hashes = await comm.allGatherObject(createHash('sha256').update(model.weights).digest('hex'));
  if (new Set(hashes).size > 1) throw new Error(`the ranks ended with different models: ${hashes.join(', ')}`);
  return { accuracy: allRight / heldOut, heldOut, sha256: hashes[0] };
}
