// One training step of a transformer, as its communication and the time of its compute.

import type { Communicator } from '@ccl/core';
import { clockOf } from '@ccl/inprocess';

export interface Model {
  readonly layers: number;
  readonly width: number;
  readonly parameters: number;
  /** The tokens of a whole step, and of one microbatch. */
  readonly tokens: number;
  readonly microbatchTokens: number;
  /** What a device sustains while it computes. */
  readonly flopsPerSecond: number;
}

/** How many ranks share each layer, and how many stages the layers are in. The rest are copies that share the data. */
export interface Layout {
  readonly tensor: number;
  readonly pipeline: number;
}

/** Neighbouring ranks share a layer, so that they share a node too. */
async function groupsOf(comm: Communicator, { tensor, pipeline }: Layout) {
  const stride = comm.size / pipeline;
  const [stage, place] = [Math.floor(comm.rank / stride), comm.rank % stride];
  return {
    shards: await comm.split({ color: Math.floor(comm.rank / tensor), name: 'tensor' }),
    stages: await comm.split({ color: place, name: 'pipeline' }),
    copies: await comm.split({ color: stage * tensor + (place % tensor), name: 'data' }),
  };
}

/** Stages take one microbatch forward and one backward in turn, and gradients travel during the last backward pass. */
export async function trainingStep(comm: Communicator, model: Model, layout: Layout): Promise<void> {
  const { shards, stages, copies } = await groupsOf(comm, layout);
  const [{ device }, clock] = [comm, clockOf(comm)];
  const layers = model.layers / stages.size;
  const microbatches = model.tokens / model.microbatchTokens / copies.size;
  const share = Math.ceil(model.parameters / model.layers / shards.size / copies.size);
  const forwardMs = (1000 * 2 * share * copies.size * model.microbatchTokens) / model.flopsPerSecond;

  const [weights, gradients] = [0, 1].map(() =>
    Array.from({ length: layers }, () => device.alloc('bf16', share * copies.size)),
  );
  // Each copy keeps the master weights and Adam's two moments for its own share.
  const state = device.alloc('f32', 3 * layers * share);
  const own = (buffer: (typeof weights)[number]) => buffer.view(copies.rank * share, (copies.rank + 1) * share);
  const activations = device.alloc('bf16', model.microbatchTokens * model.width);
  const [sent, received] = [0, 1].map(() => device.alloc('bf16', activations.length / shards.size));
  const norm = device.alloc('f32', 1);
  const overlapped: Promise<unknown>[] = [];

  async function pass(direction: 1 | -1, isLast = false): Promise<void> {
    const [from, to] = [stages.rank - direction, stages.rank + direction];
    if (from >= 0 && from < stages.size) {
      await stages.recv(received, { from });
      await shards.allGather(received, { output: activations });
    }
    for (let layer = layers - 1; layer >= 0; layer--) {
      // Attention and the perceptron lie side by side, as in PaLM, and share one all-reduce. Going backward takes twice as long.
      await clock.compute(direction > 0 ? forwardMs : 2 * forwardMs);
      if (shards.size > 1) await shards.allReduce(activations);
      if (isLast) overlapped.push(copies.reduceScatter(gradients[layer], { op: 'avg', output: own(gradients[layer]) }));
    }
    if (to >= 0 && to < stages.size) overlapped.push(stages.send(sent, { to }));
  }

  const ahead = Math.min(stages.size - stages.rank - 1, microbatches);
  for (let turn = 0; turn < microbatches + ahead; turn++) {
    if (turn < microbatches) await pass(1);
    if (turn >= ahead) await pass(-1, turn === microbatches + ahead - 1);
  }
  await Promise.all(overlapped);
  await comm.allReduce(norm, { label: 'the norm of the gradient' });
  await Promise.all(weights.map((layer) => copies.allGather(own(layer), { output: layer })));
  for (const buffer of [...weights, ...gradients, state, activations, sent, received, norm]) buffer.free();
  await Promise.all([shards, stages, copies].map((group) => group.close()));
}
