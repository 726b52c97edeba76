import type { Communicator } from '@ccl/core';
import * as tf from '@tensorflow/tfjs';
import { train } from './train.js';

// It keeps TensorFlow.js from advertising its other backends on every rank.
tf.enableProdMode();

const inputs = Array.from({ length: 96 }, (_, row) => [Math.sin(1.7 * row), Math.sin(2.9 * row + 1)]);

/** Learns which points lie within a circle. */
export async function demo(comm: Communicator) {
  const labels = inputs.map(([x, y]) => (Math.hypot(x, y) < 0.9 ? 1 : 0));
  const { loss, weights } = await train(comm, { inputs, labels, widths: [2, 16, 16, 2], steps: 250 });
  return { loss, norm: Math.hypot(...weights) };
}
