// Ways for a process or a thread to end, or to drop its buffers, while the engine has work.

import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { tcp } from '@ccl/tcp-backend';

const open = () => tcp({ ranks: 2, engine: 'native' }).open();
const large = () => new Int32Array(2 ** 24).fill(1);
const startLarge = (comms) => Promise.all(comms.map((comm) => comm.allReduce(large())));

const MODES = {
  async idle() {
    await Promise.all((await open()).map((comm) => comm.barrier()));
  },
  async pending() {
    const [comm] = await open();
    return comm.barrier({ timeoutMs: 300 }).catch(({ code }) => code);
  },
  async exit() {
    startLarge(await open());
    console.log('null');
    process.exit(0);
  },
  async terminate() {
    const worker = new Worker(new URL(import.meta.url));
    await new Promise((resolve) => worker.once('message', resolve));
    await sleep(5);
    await worker.terminate();
  },
  async transfer() {
    const [comms, arrays] = [await open(), [large(), large()]];
    const calls = comms.map((comm, rank) => comm.allReduce(arrays[rank]));
    const { buffer } = arrays[0];
    // Newer versions of Node throw where older ones copy, or have no such method.
    const attempts = [async () => structuredClone(buffer, { transfer: [buffer] }), async () => buffer.transfer(8)];
    await Promise.allSettled(attempts.map((attempt) => attempt()));
    globalThis.gc();
    await Promise.all(calls);
    return arrays[0].at(-1);
  },
  async detach() {
    const [comms, arrays] = [await open(), [large(), large()]];
    const calls = Promise.allSettled(comms.map((comm, rank) => comm.allReduce(arrays[rank])));
    const bytes = new ReadableStream({ type: 'bytes' }).getReader({ mode: 'byob' });
    // Node 24 refuses this. In older ones it detaches the buffer, and cancelling drops its new owner.
    await Promise.allSettled([bytes.read(arrays[0]), bytes.cancel()]);
    await sleep(0);
    globalThis.gc();
    const [{ reason }] = await calls;
    return arrays[0].length === 0 ? reason?.code === 'DEVICE' : arrays[0].at(-1) === 2;
  },
  async wasm() {
    const [comms, memory] = [await open(), new WebAssembly.Memory({ initial: 1024 })];
    await Promise.all(comms.map((comm, rank) => comm.allReduce(rank === 0 ? new Int32Array(memory.buffer) : large())));
    memory.grow(1);
    return new Int32Array(memory.buffer)[0];
  },
  async collect() {
    const comms = await open();
    const calls = comms.map((comm) => comm.allReduce(large(), { output: large() }));
    for (let round = 0; round < 3; round++) globalThis.gc();
    return (await Promise.all(calls))[1].output.at(-1);
  },
  async timers() {
    const [comm] = await tcp({ engine: 'native' }).open();
    let [fired, calls] = [false, 0];
    setTimeout(() => (fired = true), 1);
    for (; !fired && calls < 1e7; calls++) await comm.barrier();
    return fired;
  },
};

if (isMainThread) console.log(JSON.stringify((await MODES[process.argv[2]]()) ?? null));
else {
  const comms = await open();
  for (;;) await Promise.all([startLarge(comms), parentPort.postMessage('busy')]);
}
