import { run } from '@ccl/core';
import { clockOf, simulator } from '@ccl/inprocess';
import { expect, test } from 'vitest';

async function program(comm) {
  await clockOf(comm).compute(1);
  const calls = [comm.allReduce(new Float32Array(3000), { algorithm: 'ring', label: '</script>' }), comm.barrier()];
  await Promise.all(calls);
  if (comm.rank > 0) return comm.send(new Int8Array(5), { to: 0 });
  return (await comm.batch([1, 2].map(() => ({ recv: new Int8Array(5), from: 'any' })))).map(({ from }) => from);
}

async function traced(options) {
  let trace: unknown;
  const results = await run(simulator({ ranks: 3, ...options, trace: (made) => (trace = made) }), program);
  return { results, ...JSON.parse(JSON.stringify(trace)) };
}

test.each([
  [{ topology: 'pcie' }, 'modelled'],
  [{}, 'logical'],
])(
  'with %j, a trace has tracks that never overlap and arrows between slices, on a %s clock',
  async (options, clock) => {
    const { traceEvents: events, otherData } = await traced(options);
    const of = (phase) => events.filter(({ ph }) => ph === phase);
    const onTrack = ({ pid, tid }) => of('X').filter((slice) => slice.pid === pid && slice.tid === tid);
    expect(otherData).toEqual({ clock, truncated: false });
    const tracks = of('M').filter(({ name, pid }) => name === 'thread_name' && pid === 1);
    expect(tracks.map(({ args }) => args.name)).toEqual(
      expect.arrayContaining(['calls', 'compute', 'lane 0', 'lane 1', 'messages']),
    );
    expect(of('X').filter(({ name }) => name === 'allReduce(f32 × 3000, sum, ring, "</script>")')).toHaveLength(3);
    for (const slices of tracks.map(onTrack))
      expect(
        slices.filter(({ ts }, index) => index > 0 && ts < slices[index - 1].ts + slices[index - 1].dur - 1e-9),
      ).toEqual([]);

    const isInSlice = (point) => onTrack(point).some(({ ts, dur }) => ts <= point.ts && point.ts <= ts + dur + 1e-9);
    for (const start of of('s')) {
      const end = of('f').find(({ id }) => id === start.id);
      expect([end.pid, end.ts >= start.ts, isInSlice(start), isInSlice(end)]).toEqual([
        start.args.to,
        true,
        true,
        true,
      ]);
    }
    // The ring sends 2(N−1) buffers, and two ranks send 5 bytes.
    expect(of('s').reduce((sum, { args }) => sum + args.bytes, 0)).toBe(4 * 12_000 + 10);
  },
);

test('tracing does not change a run', async () => {
  const orders = new Set();
  for (let seed = 1; seed < 20; seed++) {
    const schedule = Array.from({ length: 150 }, (_, index) => (index * index * seed) % 7);
    const results = await run(simulator({ ranks: 3, schedule }), program);
    expect((await traced({ schedule })).results).toEqual(results);
    orders.add(`${results[0]}`);
  }
  expect(orders.size).toBe(2);
});

test('a trace that cannot be written is an error', async () => {
  await expect(run(simulator({ ranks: 1, trace: '/dev/null/trace.json' }), () => {})).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringContaining('cannot write the trace to /dev/null/trace.json'),
  });
});
