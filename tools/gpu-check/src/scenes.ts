// What the conformance suite cannot ask of every backend. Each throws if it finds anything wrong.

import { deepStrictEqual as assertEqual, ok } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CclError, Communicator } from '@ccl/core';
import type { CudaBuffer, CudaDevice } from '@ccl/cuda-backend';
import type { Driver } from '@ccl/cuda-backend/internal';

type Comm = Communicator<CudaDevice>;

export interface Stage {
  readonly driver: Driver;
  /** How often one of the driver's functions has been called. */
  callsOf(name: keyof Driver): number;
  /** The elements of a large buffer. */
  readonly length: number;
}

const valuesIn = async (buffer: CudaBuffer<'i32'>) => [...new Set(await buffer.read())];

async function filled({ device }: Comm, length: number, value: number): Promise<CudaBuffer<'i32'>> {
  const buffer = device.alloc('i32', length);
  await buffer.write(new Int32Array(length).fill(value));
  return buffer;
}

/** A stream with much still to do, at the end of which every byte of the buffer is 1. */
function busyStream({ driver }: Stage, { device: { index } }: Comm, { pointer, length }: CudaBuffer<'i32'>): bigint {
  const stream = driver.createStream(index);
  for (let byte = 100; byte > 0; byte--) driver.fill(index, stream, pointer, byte, 4 * length);
  return stream;
}

export async function replayGraphs({ callsOf }: Stage, comm: Comm): Promise<void> {
  const [data, rounds] = [comm.device.alloc('i32', 5000), 6];
  const { start } = comm.prepare('allReduce', data);
  for (let round = 0; round < rounds; round++) {
    await data.write(new Int32Array(data.length).fill(round));
    await start();
    assertEqual(await valuesIn(data), [round * comm.size]);
  }
  assertEqual([callsOf('createGraph'), callsOf('launchGraph')], [1, rounds - 1]);
}

export async function followStreams(stage: Stage, comm: Comm): Promise<void> {
  const { driver, length } = stage;
  const [data, copy] = [await filled(comm, length, 0), await filled(comm, length, 0)];
  const stream = busyStream(stage, comm, data);
  await comm.allReduce(data, { stream, settle: 'enqueued', op: 'max' });
  await comm.allReduce(data, { stream, settle: 'enqueued' });
  driver.launch(
    comm.device.index,
    stream,
    { sources: [data.pointer], targets: [copy.pointer], bytes: [4 * length] },
    0n,
  );
  await comm.barrier({ stream });
  assertEqual(await valuesIn(copy), [0x01010101 * comm.size]);
  driver.destroyStream(comm.device.index, stream);
}

export async function useOthersMemory({ length }: Stage, comm: Comm): Promise<void> {
  const tensor = comm.device.fromDLPack((await filled(comm, length, 1)).toDLPack()) as CudaBuffer as CudaBuffer<'i32'>;
  for (let round = 0; round < 3; round++) await comm.allReduce(tensor);
  const pinned = await tensor.read(comm.device.allocPinned('i32', length));
  await comm.allReduce(pinned);
  assertEqual([...new Set(pinned)], [comm.size ** 4]);
}

/** The last rank is killed while the others' streams wait for its kernels. */
export async function surviveKill(stage: Stage, comm: Comm): Promise<void> {
  const data = await filled(comm, stage.length, 1);
  await comm.allReduce(data);
  if (comm.rank === comm.size - 1) {
    await comm.allReduce(data, { stream: busyStream(stage, comm, data), settle: 'enqueued' });
    process.kill(process.pid, 'SIGKILL');
    await sleep(10_000);
  }
  const error = await comm.allReduce(data).then(
    () => undefined,
    (reason: CclError) => reason,
  );
  ok(error, 'a call with a dead rank succeeded');
  assertEqual([error.code, error.ranks], ['PEER_LOST', [comm.size - 1]]);
  const smaller = await comm.shrink();
  const next = await filled(smaller, stage.length, 1);
  await smaller.allReduce(next);
  assertEqual(await valuesIn(next), [comm.size - 1]);
}
