import { describe, expect, test } from 'vitest';
import { environmentOf, LINKS, nextOfAll, startJob, startProgram } from './support/processes.js';

const MIB = 2 ** 20;

function expectFlat({ heapBytes, residentBytes, sharedBytes, deviceHandles, ...counted }) {
  expect(counted).toEqual({ descriptors: 0, threads: 0, sharedMappings: 0 });
  expect(heapBytes).toBeLessThan(MIB / 2);
  expect(sharedBytes).toBeLessThan(2 * MIB);
  expect(deviceHandles).toBeLessThan(16);
  expect(residentBytes).toBeLessThan(32 * MIB);
}

describe.each(Object.entries(LINKS))('over %s, while a peer is busy', (_, link) => {
  test.each([
    ['a million signals take a few megabytes', 'signals', 48 * MIB],
    ['a pending receive takes under 1 KiB of heap', 'receives', 1024],
  ])('%s', async (_, mode, mostBytes) => {
    const [bytes, last] = await nextOfAll(await startJob(2, 'backlog', [mode], environmentOf(link)));
    expect(bytes).toBeLessThan(mostBytes);
    expect(last).toBeNull();
  });
});

describe.each(Object.entries(LINKS))('over %s, nothing is left', (_, link) => {
  const opens = 1000;
  test(`after ${opens} opens and closes, failed and shrunk ones among them`, async () => {
    expectFlat(await startProgram('leaks', ['opens', opens], environmentOf(link)).next());
  });

  const calls = link.transport === 'shm' ? 1_000_000 : link.engine === 'native' ? 100_000 : 20_000;
  test(`after ${calls} calls`, async () => {
    for (const growth of await nextOfAll(await startJob(2, 'leaks', ['calls', calls], environmentOf(link))))
      expectFlat(growth);
  });
});

describe('after rounds of making, failing, shrinking and closing communicators, nothing is left', () => {
  test.each(Object.entries(LINKS))('over %s', async (_, link) => {
    for (const growth of await nextOfAll(await startJob(2, 'leaks', ['life', 5000], environmentOf(link))))
      expectFlat(growth);
  });

  test.each(['the simulator', "CUDA's stand-in"])('on %s', async (backend) => {
    expectFlat(await startProgram('leaks', ['life', 5000, backend]).next());
  });

  test("on CUDA's stand-in across processes, in more rounds than a rank may have communicators", async () => {
    for (const growth of await nextOfAll(await startJob(2, 'leaks', ['life', 1050, 'cuda']))) expectFlat(growth);
  });
});
