import type { Communicator } from '@ccl/core';
import * as tf from '@tensorflow/tfjs';

const FIRST_RATE = 0.2;

export interface Task {
  readonly inputs: number[][];
  readonly labels: number[];
  /** The width of each layer, from the inputs to the classes. */
  readonly widths: number[];
  readonly steps: number;
}

const dense = (isLast: boolean) => (x: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) =>
  isLast ? x.matMul(kernel).add(bias) : x.matMul(kernel).add(bias).tanh();

/** Each rank learns from its share of the rows, and all end with the weights that one rank alone would. */
export async function train(comm: Communicator, { inputs, labels, widths, steps }: Task) {
  const isOwn = (_: unknown, row: number) => row % comm.size === comm.rank;
  const [x, y] = [tf.tensor2d(inputs.filter(isOwn)), tf.oneHot(labels.filter(isOwn), widths.at(-1) as number)];
  const layers = widths.slice(1).map((width, index) => ({
    apply: dense(index === widths.length - 2),
    weights: [tf.randomNormal([widths[index], width], 0, 0.5, 'float32', index + 1), tf.zeros([width])].map((start) =>
      tf.variable(start),
    ),
  }));
  const loss = new Float32Array(1);

  for (let step = 0; step < steps; step++) {
    const reductions: Promise<{ output: Float32Array[] }>[] = [];
    tf.tidy(() => {
      const activations: tf.Tensor[] = [x];
      for (const { apply, weights } of layers)
        activations.push(apply(activations[activations.length - 1], weights[0], weights[1]));
      const lossOf = (logits: tf.Tensor) => tf.logSoftmax(logits).mul(y).sum().div(-labels.length);
      let { value, grad: upstream } = tf.valueAndGrad(lossOf)(activations[layers.length]);
      loss.set(value.dataSync());
      // A layer's bucket is not awaited, so it travels while the layers below it are differentiated.
      for (let index = layers.length - 1; index >= 0; index--) {
        const [below, ...bucket] = tf.grads(layers[index].apply)(
          [activations[index], ...layers[index].weights],
          upstream,
        );
        reductions[index] = comm.allReduce(
          bucket.map((gradient) => Float32Array.from(gradient.dataSync())),
          { label: `layer ${index}` },
        );
        upstream = below;
      }
    });
    const rate = FIRST_RATE * (1 - step / steps);
    for (const [index, { output }] of (await Promise.all(reductions)).entries()) {
      tf.tidy(() =>
        layers[index].weights.forEach(
          (weight, part) => void weight.assign(weight.sub(tf.tensor(output[part], weight.shape).mul(rate))),
        ),
      );
    }
  }

  await comm.allReduce(loss);
  const variables = layers.flatMap(({ weights }) => weights);
  const weights = variables.flatMap((variable) => [...variable.dataSync()]);
  tf.dispose([x, y, variables]);
  return { loss: loss[0], weights };
}
