import { run, runSettled } from '@ccl/core';
import { cuda } from '@ccl/cuda-backend';
import { cudaOn } from '@ccl/cuda-backend/internal';
import { standIn } from '@ccl/cuda-stand-in';
import { simulator } from '@ccl/inprocess';
import { conformance } from '@ccl/testkit';
import { describe, expect, test } from 'vitest';
import { failure, inOneProcess, intercepted } from './support.js';

/** The driver calls that the ranks make between them in each of `rounds` all-reduces of device buffers. */
async function driverCalls(devices, length, rounds) {
  let log = [];
  const logs = [];
  const { backend } = inOneProcess(
    devices,
    {},
    intercepted((name, proceed, args) => log.push({ name, args }) && proceed()),
  );
  const comms = await backend.open();
  const buffers = comms.map(({ device }) => device.alloc('i32', length));
  await Promise.all(buffers.map((buffer) => buffer.write(new Int32Array(length).fill(1))));
  const prepared = comms.map((comm, rank) => comm.prepare('allReduce', buffers[rank]));
  for (let round = 0; round < rounds; round++) {
    log = [];
    logs.push(log);
    await Promise.all(prepared.map(({ start }) => start()));
  }
  log = [];
  expect(await buffers[0].read()).toEqual(new Int32Array(length).fill(devices.length ** rounds));
  await Promise.all(comms.map((comm) => comm.close()));
  const isWork = ({ name }) => !['record', 'wait', 'createEvent', 'createStream', 'hasHappened'].includes(name);
  return logs.map((calls) => calls.filter(isWork));
}

test('a large all-reduce is one kernel for each rank, which reads each input and writes each output once', async () => {
  const [calls] = await driverCalls([0, 0, 1, 1], 40_000, 1);
  expect(calls.map(({ name, args }) => [name, args[2].count, args[2].sources.length, args[2].targets.length])).toEqual(
    new Array(4).fill(['launch', 10_000, 4, 4]),
  );
});

test.each([[[0, 0, 0, 0]], [[0, 1, 2]]])(
  'a prepared call on GPUs %j is made a graph once, and then replayed',
  async (devices) => {
    const rounds = (await driverCalls(devices, 256, 4)).map((calls) => calls.map(({ name }) => name).join());
    expect(rounds).toEqual(['launch', 'createGraph,launchGraph', 'launchGraph', 'launchGraph']);
  },
);

test("wrap takes another owner's memory, and the stream option orders a call after that owner's work", async () => {
  for (const ordered of [true, false]) {
    const { backend, drivers } = inOneProcess([0, 0]);
    const results = await run(backend, async (comm) => {
      const [driver] = drivers;
      const [stream, pointer, ready] = [driver.createStream(0), driver.malloc(0, 4), comm.device.alloc('i32', 1)];
      await ready.write(Int32Array.of(21));
      driver.launch(0, stream, { sources: [ready.pointer], targets: [pointer], bytes: [4] }, 0n);
      const [data, output] = [comm.device.wrap(pointer, 'i32', 1), new Int32Array(1)];
      await comm.allReduce(data, { output, stream: ordered ? stream : undefined });
      driver.synchronize(0, stream);
      data.free();
      expect(() => comm.device.wrap(pointer, 'i32', 2)).toThrow('8 bytes of GPU 0');
      return output[0] === 42;
    });
    expect(results).toEqual([ordered, ordered]);
    expect(drivers[0].live()).toEqual(['device memory', 'device memory', 'stream', 'stream']);
  }
});

test('free takes effect once the pending calls end, even those that have not reached the GPU', async () => {
  const { backend, drivers } = inOneProcess([0, 0]);
  const [sender, receiver] = await backend.open();
  const whole = sender.device.alloc('i32', 1 << 20);
  const buffer = whole.view(0, 2);
  await buffer.write(Int32Array.of(5, 6));
  const sent = sender.send(buffer, { to: 1 });
  whole.free();
  await new Promise(setImmediate);
  expect((await receiver.recv(new Int32Array(2), { from: 0 })).output).toEqual(Int32Array.of(5, 6));
  await sent.then(() => new Promise(setImmediate));
  expect(drivers[0].owns(0, buffer.pointer)).toBe(false);
  await Promise.all([sender.close(), receiver.close()]);
});

test('running out of memory is DEVICE, with the bytes asked for and free', () =>
  run(inOneProcess([0], { memoryBytes: 1000 }).backend, (comm) => {
    expect(() => comm.device.alloc('f32', 251)).toThrow(
      expect.objectContaining(failure('DEVICE', '1004 bytes on GPU 0, which has 1000 free')),
    );
  }));

test("a GPU's buffer is refused by a rank of another backend or another job", () =>
  run(inOneProcess([0]).backend, async ({ device }) => {
    for (const backend of [simulator({ ranks: 1 }), inOneProcess([0]).backend]) {
      await expect(run(backend, (comm) => comm.allReduce(device.alloc('f32', 1)))).rejects.toMatchObject(
        failure('INVALID_ARGUMENT', "this rank's device"),
      );
    }
  }));

test('when any one driver call fails, every rank gets the right result or an error, and nothing leaks', async () => {
  async function program(comm) {
    const buffer = comm.device.alloc('i32', 6);
    await buffer.write(new Int32Array(6).fill(1));
    for (let round = 0; round < 3; round++) await comm.allReduce(buffer, { algorithm: 'ring' });
    const { output } = await comm.allReduce(await buffer.read());
    return output[5];
  }
  const failed = new Set();
  for (let victim = 0, made = Infinity; victim < made; victim++) {
    let [calls, name] = [0, undefined];
    const faulty = intercepted((called, proceed) => {
      if (called === 'probe' || calls++ !== victim) return proceed();
      name = called;
      // Whether a failed release has released cannot be known.
      if (/^(free|destroy)/.test(called)) proceed();
      throw new Error(`${called} broke`);
    });
    const { backend, remains } = inOneProcess([0, 1, 1], {}, faulty);
    const outcomes = await runSettled(backend, program).catch((reason) => [{ reason }]);
    const errors = outcomes.flatMap(({ reason }) => reason ?? []);
    for (const { value, reason } of outcomes)
      expect(reason?.message ?? value, name).toEqual(reason ? expect.stringContaining(`${name} broke`) : 81);
    if (name)
      expect(
        errors.map(({ code }) => code),
        name,
      ).toContain('DEVICE');
    expect(remains(), name).toEqual([]);
    if (name) failed.add(name);
    else made = calls;
  }
  expect([...failed]).toEqual(
    expect.arrayContaining([
      'malloc',
      'mallocPinned',
      'fill',
      'launch',
      'record',
      'wait',
      'hasHappened',
      'createGraph',
      'launchGraph',
    ]),
  );
});

describe('opening says what is missing', () => {
  const probing = (found) => () => Object.assign(standIn(), { probe: () => ({ status: 'none', ...found }) });

  test.each([
    [probing({ driverVersion: 0, devices: 0 }), undefined, 'no NVIDIA driver'],
    [probing({ driverVersion: 13_000, devices: 0 }), [0], 'offers no GPU'],
    [probing({ driverVersion: 13_000, devices: 1 }), [0, 1], 'there is no GPU 1'],
  ])('%#: $2', (load, devices, text) =>
    expect(cudaOn(load, { devices }).open()).rejects.toMatchObject(failure('UNAVAILABLE', text)),
  );

  test.each([{ devices: [] }, { devices: [-1] }, { devices: [0], rank: 0 }, { ranks: 2 }])(
    'the options %j are refused',
    (options) => expect(cuda(options).open()).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' }),
  );
});

test('a real GPU passes the conformance suite', { timeout: 600_000 }, async (context) => {
  const backend = cuda({ devices: [0, 0, 0, 0, 0] });
  const error = await run(backend, () => {}).then(
    () => undefined,
    (reason) => reason,
  );
  if (error) {
    // CI has nvcc, so there the addon must load and find that it is the hardware that is missing.
    expect(error).toMatchObject(failure('UNAVAILABLE', process.env.CI ? 'no NVIDIA driver|offers no GPU' : ''));
    context.skip(error.message);
  }
  for (const { run } of conformance({ backend, ranks: 5 })) await run();
});

test('a driver that is older than the addon is named, with the one that it takes', async () => {
  const probe = () => ({ driverVersion: 12_040, runtimeVersion: 13_000, devices: 0, status: 'insufficient' });
  const { backend } = inOneProcess([0], {}, (driver) => Object.assign(driver, { probe }));
  await expect(backend.open()).rejects.toMatchObject(
    failure('UNAVAILABLE', 'Install driver R580 or later, or .* nvcc of CUDA 12'),
  );
});
