// This is compiled, not run.

import {
  type Backend,
  type Communicator,
  type Device,
  type DistributedBuffer,
  defineOp,
  type HostDevice,
  InProcessCollective,
  run,
} from '@ccl/core';
import { simulator } from '@ccl/inprocess';
import { tcp } from '@ccl/tcp-backend';

declare const elsewhere: Backend<Device & { kind: 'other' }>;

const floats = await InProcessCollective.open('f32', simulator({ ranks: 2 }));
const halves = await InProcessCollective.open('bf16', tcp({ ranks: 2 }));
const remote = await InProcessCollective.open('f32', elsewhere);

const input: DistributedBuffer<'f32', HostDevice> = await floats.upload([Float32Array.of(1), Float32Array.of(2)]);
(await floats.download((await floats.allReduce(input)).output)) satisfies Float32Array[];
input.rank(0).array satisfies Float32Array;
(await halves.download(
  (
    await halves.allReduce(halves.alloc(1), { output: halves.alloc(1, 'f32') })
  ).output,
)) satisfies Float32Array[];

// @ts-expect-error: another dtype
floats.allReduce(halves.alloc(1));
// @ts-expect-error: another dtype for the output
floats.allReduce(input, { output: halves.alloc(1) });
// @ts-expect-error: only a reduction may widen
halves.allGather(halves.alloc(1), { output: halves.alloc(2, 'f32') });
// @ts-expect-error: another class of array
floats.upload([Int32Array.of(1)]);
// @ts-expect-error: another device
floats.allReduce(remote.alloc(1));
// @ts-expect-error: another device, the other way
remote.allReduce(input);

async function program(comm: Communicator) {
  (await comm.allGather(Int32Array.of(1))).output satisfies Int32Array;
  (await comm.allReduce(new Uint16Array(1), { dtype: 'f16', output: new Float32Array(1) }))
    .output satisfies Float32Array;
  (await comm.scatter(undefined, { output: comm.device.alloc('i64', 1) })).output.dtype satisfies 'i64';
  (await comm.prepare('allReduce', new Float64Array(1), { op: 'max' }).start()).output satisfies Float64Array;
  await using part = await comm.split({ color: 0 });
  // @ts-expect-error: no such op
  part.allReduce(new Float32Array(1), { op: 'mean' });
  return comm.rank;
}
(await run(tcp(), program)) satisfies number[];

declare const rank: Communicator;
const moments = defineOp({
  name: 'moments',
  dtype: 'f64',
  width: 3,
  combine: (left, right) => left.set(right satisfies Float64Array),
});
(await rank.allReduce(new Float64Array(3), { op: moments })).output satisfies Float64Array;
await rank.scan(rank.device.alloc('f64', 3), { op: moments, exclusive: true });
rank.prepare('allReduce', [new Float64Array(3)], { op: moments });
// @ts-expect-error: the op is for another dtype
await rank.allReduce(new Float32Array(3), { op: moments });
// @ts-expect-error: the op is for another dtype
await rank.reduceScatter(rank.device.alloc('i64', 3), { op: moments });
// @ts-expect-error: the op is for another dtype
await rank.allReduce([new Float32Array(3)], { op: moments });
// @ts-expect-error: the op is for another dtype
await floats.scan(input, { op: moments });

(await rank.allReduce(new Float32Array(1), { op: 'max', indices: new BigInt64Array(1) }))
  .indices satisfies BigInt64Array;
(await floats.download(
  (
    await floats.reduce(input, { op: 'min', indices: floats.alloc(1, 'u32') })
  ).indices,
)) satisfies Uint32Array[];
// @ts-expect-error: indices need min or max
await rank.allReduce(new Float32Array(1), { op: 'sum', indices: new Int32Array(1) });
// @ts-expect-error: indices are integers
await rank.allReduce(new Float32Array(1), { op: 'max', indices: new Float32Array(1) });
// @ts-expect-error: only a receive takes any tag
await rank.send(new Float32Array(1), { to: 0, tag: 'any' });

(await rank.broadcast([new Float32Array(1), new Int8Array(1)])).output satisfies [Float32Array, Int8Array];
(await rank.recv(new Int8Array(1), { from: 'any', tag: 'any', partial: true })).count satisfies number;
(await rank.recvObject<{ step: number }>({ from: 0 })).value.step satisfies number;
