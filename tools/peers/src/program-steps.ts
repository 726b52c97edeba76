// The communication of eight small programs, written as a user would. drivers/programs.c is its twin in MPI.

import type { Communicator } from '@ccl/core';

export const PROGRAMS = ['scalar', 'views', 'mixed', 'halo', 'request', 'pipeline', 'experts', 'late'] as const;

export type Step = (step: number) => Promise<void>;

const [ROW, TOKENS, HALO, BIG, MOST_RANKS] = [64, 256, 512, 16_384, 8];

const draw = (seed: number, below: number) => (Math.imul(seed, 2654435761) >>> 8) % below;

function must(holds: boolean): void {
  if (!holds) throw new Error('wrong result');
}

/** One step of each program, and what puts their buffers back as they were. Every step checks its result. */
export function stepsOn(comm: Communicator): { steps: Record<(typeof PROGRAMS)[number], Step>; reset(): void } {
  const { rank, size } = comm;
  const [a, b] = [0, 1].map(() => new Float32Array(2 * BIG * MOST_RANKS));
  const edges = [0, 1, 2, 3].map(() => new Float64Array(HALO));
  const small = new Float32Array(1024);
  const scalar: Step = async (step) => {
    const { output } = await comm.allReduce(Float64Array.of(step + rank));
    must(output[0] === step * size + (size * (size - 1)) / 2);
  };
  const roundTrip = (length: number): Step => {
    const [out, back] = [new Float32Array(length), new Float32Array(length)];
    return async (step) => {
      out[0] = step % 1000;
      if (rank === 0) await comm.send(out, { to: 1 });
      if (rank < 2) must((await comm.recv(back, { from: 1 - rank })).output[0] === step % 1000);
      if (rank === 1) await comm.send(back, { to: 0 });
    };
  };
  const views: Step = async (step) => {
    const offset = draw(step + 7, 1024);
    a[offset] = rank;
    await comm.allReduce(a.subarray(offset, offset + 1 + draw(step, 4096)), { op: 'max' });
    must(a[offset] === size - 1);
    a[offset] = 0;
  };
  const mixed: Step = async (step) => {
    small[0] = rank;
    await comm.allReduce(small, { op: 'max' });
    const { output } = await comm.allGather(small);
    await comm.broadcast(small, { root: step % size });
    must(small[0] === size - 1 && output[1024] === size - 1);
  };
  const halo: Step = async (step) => {
    const [left, right] = [(rank + size - 1) % size, (rank + 1) % size];
    edges[0][0] = edges[1][0] = step;
    await comm.batch([
      { recv: edges[2], from: right, tag: 0 },
      { recv: edges[3], from: left, tag: 1 },
      { send: edges[0], to: left, tag: 0 },
      { send: edges[1], to: right, tag: 1 },
    ]);
    must(edges[2][0] === step && edges[3][0] === step);
    await scalar(step);
  };
  const experts: Step = async (step) => {
    const sendCounts = Array.from({ length: size }, (_, peer) =>
      draw(step * 64 + rank * 8 + peer, Math.floor((2 * TOKENS) / size)),
    );
    const rows = (buffer: Float32Array, counts: readonly number[]) =>
      buffer.subarray(0, ROW * counts.reduce((x, y) => x + y));
    const { counts } = await comm.allToAllV(rows(a, sendCounts), { sendCounts, rowLength: ROW, output: b });
    await comm.allToAllV(rows(b, counts), { sendCounts: counts, recvCounts: sendCounts, rowLength: ROW, output: a });
    must(counts[0] === draw(step * 64 + rank, Math.floor((2 * TOKENS) / size)));
  };
  const late: Step = async (step) => {
    if (step % size === rank) for (const end = performance.now() + 1; performance.now() < end; );
    await scalar(step);
  };
  const steps = { scalar, views, mixed, halo, request: roundTrip(2), pipeline: roundTrip(BIG), experts, late };
  return { steps, reset: () => void a.fill(0) };
}
