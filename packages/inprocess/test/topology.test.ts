import { readFileSync } from 'node:fs';
import { model, parseTopology, simulator } from '@ccl/inprocess';
import { expect, test } from 'vitest';
import { place } from '../src/topology/placement.js';

const sample = readFileSync(new URL('samples/topology.v1.json', import.meta.url), 'utf8');
const placed = (text) => place(parseTopology(text), undefined);

test('a file of version 1 is read whole', () => {
  expect(placed(sample)).toMatchObject({
    name: 'lab',
    ranks: 8,
    nodes: 2,
    hosts: [0, 0, 0, 0, 1, 1, 1, 1],
    memoryBytes: 2 ** 34,
    hardware: {
      devicesPerNode: 4,
      launchUs: 2,
      fabric: {
        latencyUs: 3,
        bytesPerUs: 50_000,
        overheadUs: 0.5,
        rampUs: 10,
        rampShare: 0.5,
        switchBytesPerUs: 40_000,
      },
      network: {
        latencyUs: 20,
        bytesPerUs: 12_500,
        overheadUs: 0,
        rampUs: 0,
        rampShare: 0.25,
        ports: 2,
        deviceShare: 0.25,
      },
    },
  });
});

test('a file of version 2 is read whole, and a call follows the protocol for its kind and size', () => {
  const topology = parseTopology(readFileSync(new URL('samples/topology.v2.json', import.meta.url), 'utf8'));
  const usOf = (call, count) => model({ topology }).predict(call, { dtype: 'u8', count, algorithm: 'direct' }).us;
  expect([usOf('allReduce', 1e6), usOf('allReduce', 2e6), usOf('broadcast', 2e6)]).toEqual([2010, 2030, 520]);
});

test.each([
  ['{', '\ufeff\r\n{'],
  ['"devicesPerNode"', '"Devices_per-node "'],
  ['"nodes": 2', '"NODES": " 2"'],
  ['16 GiB', '16g'],
  ['"3 us"', '" 3µs"'],
  ['"3 us"', '"3e-6 S"'],
  ['50 GB/s', '400Gbps'],
  ['50 GB/s', '50 gbytes/sec'],
  ['100 Gb/s', '12500 MB/S'],
  ['100 Gb/s', '100 gbit/s'],
])('%j may be written %j', (clean, typed) => {
  expect(placed(sample.replace(clean, typed))).toEqual(placed(sample));
});

test.each([
  ['"version": 1,', '', 'topology.version is missing'],
  ['"version": 1', '"version": 3', 'topology.version must be 1 or 2, the only versions'],
  ['"ramp"', '"protocols": [], "ramp"', 'topology.version must be 2, since it has protocols'],
  ['"3 us"', '3', "topology.fabric.latency must be a time with its unit, such as '5 us', not 3"],
  ['"3 us"', '"-3 us"', 'topology.fabric.latency must be'],
  ['"3 us"', '"3,5 us"', 'topology.fabric.latency must be written with a decimal point'],
  ['"name": "lab"', '"name": "lab" /* ours */', 'no comments or trailing commas'],
  [/"memory": "[^"]*"/, '"memory": 80', 'topology.memory must be given with its unit'],
  ['100 Gb/s', '100 gb/s', 'topology.network.bandwidth must be above 0, with a unit that tells bytes from bits'],
  ['100 Gb/s', '0 Gb/s', 'topology.network.bandwidth must be above 0'],
  ['"ports": 2', '"ports": 1.5', 'topology.network.ports must be an integer'],
  ['"ports": 2', '"prots": 2', 'the key "prots" of topology.network is unknown; the keys are latency'],
  ['"ports": 2', '"ports": 2, "Ports": 3', 'the key "Ports" of topology.network is given twice'],
  ['"name": "lab"', '"preset": "dgx-z9"', 'topology.preset must be one of dgx-a100, dgx-h100, pcie, ethernet'],
  [
    '"latency": "0.02 ms",',
    '',
    'topology.network.latency must be given, or come from a preset, since some ranks are on different nodes',
  ],
  ['"nodes": 2', '"nodes": 2,', 'must be JSON'],
])('with %j changed to %j, the mistake is named', (clean, typed, message) => {
  expect(() => placed(sample.replace(clean, typed))).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) }),
  );
});

test.each([
  ['DGX H100', 10, [0, 0, 0, 0, 0, 0, 0, 0, 1, 1]],
  [{ preset: 'dgx-h100', nodes: 2 }, 4, [0, 0, 1, 1]],
  [{ preset: 'dgx-h100', nodes: 3 }, 7, [0, 0, 1, 1, 1, 2, 2]],
  [{ preset: 'dgx-h100', nodes: 5 }, 2, [0, 1]],
])('on %j, %i ranks go to the nodes %j', (topology, ranks, hosts) => {
  expect(place(topology, ranks).hosts).toEqual(hosts);
});

test('ranks that do not fit, a missing count and a huge file are refused', async () => {
  await expect(simulator({ ranks: 9, topology: { preset: 'pcie', nodes: 1 } }).open()).rejects.toThrow(
    '9 ranks do not fit',
  );
  await expect(simulator({ topology: 'pcie' }).open()).rejects.toThrow('ranks must be');
  expect(() => parseTopology('['.repeat(1e6))).toThrow(expect.objectContaining({ code: 'LIMIT' }));
});

test.each(['dgx-a100', 'dgx-h100', 'pcie', 'ethernet'])(
  '%s works for any number of nodes, and more are slower',
  (preset) => {
    const times = [1, 2, 3, 40].map(
      (nodes) => model({ topology: { preset, nodes } }).predict('allReduce', { count: 2 ** 28 }).us,
    );
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times[3]).toBeLessThan(2 * times[1]);
  },
);
