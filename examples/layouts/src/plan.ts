import { run } from '@ccl/core';
import { clockOf, type SimulatorOptions, simulator, type TimeSpent } from '@ccl/inprocess';
import { type Layout, type Model, trainingStep } from './step.js';

/** The size of Llama 2 70B, with 256 sequences of 4,096 tokens in a step, on devices that sustain 600 TFLOP/s. */
export const SEVENTY_B: Model = {
  layers: 80,
  width: 8192,
  parameters: 70e9,
  tokens: 2 ** 20,
  microbatchTokens: 2 ** 14,
  flopsPerSecond: 600e12,
};

/** A layout's modelled step, and where each rank's time went. */
export interface Plan {
  readonly name: string;
  readonly stepMs: number;
  readonly ranks: readonly TimeSpent[];
}

export async function planOf(model: Model, layout: Layout, cluster: SimulatorOptions): Promise<Plan> {
  const ends = await run(simulator({ values: false, ...cluster }), async (comm) => {
    await trainingStep(comm, model, layout);
    return { ms: clockOf(comm).now(), spent: clockOf(comm).spent() as TimeSpent };
  });
  return {
    name: `tensor ${layout.tensor} × pipeline ${layout.pipeline} × data ${cluster.ranks / layout.tensor / layout.pipeline}`,
    stepMs: Math.max(...ends.map(({ ms }) => ms)),
    ranks: ends.map(({ spent }) => spent),
  };
}

/** A rank's time by its uses, in seconds. */
export function partsOf({ computeMs, communicators }: TimeSpent): { readonly use: string; readonly seconds: number }[] {
  const inCalls = Object.entries(communicators).flatMap(([name, { communicationMs, waitingMs }]) => [
    { use: `${name}: communication`, seconds: communicationMs / 1000 },
    { use: `${name}: waiting`, seconds: waitingMs / 1000 },
  ]);
  return [{ use: 'compute', seconds: computeMs / 1000 }, ...inCalls];
}
