// The main thread is rank 0. It computes a band like any other, and draws them all.

import { run } from '@ccl/core';
import { threadJob, threads } from '@ccl/thread-backend';
import { type Frame, HEIGHT, ripple, WIDTH } from './tank.js';

const TINTS = [
  [20, 90, 160],
  [20, 125, 140],
  [70, 80, 170],
  [30, 115, 180],
];

const [canvas, button, status] = ['canvas', 'button', 'output'].map((name) => document.querySelector(name)) as [
  HTMLCanvasElement,
  HTMLButtonElement,
  HTMLOutputElement,
];
const picture = new ImageData(WIDTH, HEIGHT);
Object.assign(canvas, { width: WIDTH, height: HEIGHT });

let touch: [number, number] | undefined;
canvas.onpointerdown = canvas.onpointermove = ({ buttons, offsetX, offsetY }) => {
  const scale = WIDTH / canvas.clientWidth;
  if (buttons) touch = [Math.round(offsetX * scale), Math.round(offsetY * scale)];
};

async function next() {
  await new Promise(requestAnimationFrame);
  const order = touch ?? 'calm';
  touch = undefined;
  return order;
}

function show({ heights, rows, energy }: Frame): void {
  let cell = 0;
  for (const [rank, count] of rows.entries()) {
    const tint = TINTS[rank % TINTS.length];
    for (const end = cell + count * WIDTH; cell < end; cell++) {
      for (let channel = 0; channel < 3; channel++)
        picture.data[4 * cell + channel] = tint[channel] + 250 * heights[cell];
      picture.data[4 * cell + 3] = 255;
    }
  }
  canvas.getContext('2d')?.putImageData(picture, 0, 0);
  status.value = `Threads: ${rows.length}. Energy: ${energy.toFixed(0)}.`;
}

async function main(): Promise<void> {
  // A hidden tab draws no frames, so calls may wait for any time.
  const job = threadJob({
    ranks: Math.min(Math.max(navigator.hardwareConcurrency, 3), 8),
    heapBytes: 0,
    timeoutMs: Infinity,
  });
  const [own, ...others] = job.handles;
  const workers = others.map((handle) => {
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.onerror = () => job.lost(handle.rank);
    worker.postMessage(handle);
    return worker;
  });
  await run(threads(own), (comm) => {
    button.onclick = () => {
      workers.pop()?.terminate();
      button.disabled = workers.length === 0;
    };
    return ripple(comm, { next, show });
  });
}

main().catch((error: Error) => {
  status.value = error.message;
});
