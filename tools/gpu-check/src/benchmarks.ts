import { fileURLToPath } from 'node:url';
import { isStandIn, record, recordSpeed, skip } from './report.js';
import { type Line, linesOf, runTask } from './tasks.js';
import type { Case, Task } from './worker.js';

const MIB = isStandIn ? 256 : 1 << 20;
const LARGE_BYTES = 256 * MIB;
const percent = (share: number) => `${Math.round(100 * share)}%`;
const allReduce = (bytes: number, dtype: Case['dtype'] = 'f32'): Case => ({ operation: 'all_reduce', dtype, bytes });

/** What a Python script measures of another library, which is nothing if the host lacks that. */
async function peerFigures(name: string, script: string, args: readonly unknown[], seconds: number): Promise<Line[]> {
  const command = ['python3', fileURLToPath(import.meta.resolve(`../${script}`)), ...args.map(String)];
  const lines = (isStandIn ? undefined : await linesOf(command, seconds)) ?? [];
  if (!lines.some(({ us }) => us)) skip(name, lines[0]?.failed?.split('\n').at(-1) ?? 'there is no python3');
  return lines;
}

async function measure(place: string, task: Omit<Task, 'isStandIn'>) {
  const lines = (await runTask({ ...task, isStandIn }, 55)) ?? [];
  record(`benchmark results, ${place}`, lines);
  return lines.flatMap(({ op, dtype, bytes, us = 0, ofCopy = 0, busbw = 0 }) =>
    op ? { name: `${op} ${dtype}, ${bytes} B, ${place}`, op, dtype, bytes, us, ofCopy, busbw } : [],
  );
}

export async function inOneProcess(): Promise<void> {
  const torch = await peerFigures('PyTorch', 'torch_bench.py', [LARGE_BYTES, '4:f32', '4:bf16', '8:f32', '8:bf16'], 25);
  const allToAll: Case = { operation: 'all_to_all', dtype: 'f32', bytes: LARGE_BYTES };
  const check = [allReduce(LARGE_BYTES), allReduce(LARGE_BYTES, 'bf16'), allToAll, allReduce(1024)];
  for (const ranks of [4, 8]) {
    for (const { name, op, dtype, bytes, us, ofCopy } of await measure(`${ranks} ranks`, { ranks, check })) {
      const peer =
        op === 'all_reduce' ? torch.find((line) => line.ranks === ranks && line.dtype === dtype)?.us : undefined;
      const ofTorch = peer ? `, ${(peer / us).toFixed(2)}× PyTorch (1.5×)` : '';
      const isMet = ofCopy >= 0.85 && (peer ?? Infinity) / us >= 1.5;
      if (bytes === LARGE_BYTES)
        recordSpeed(name, isMet, `${Math.round(us)} µs, ${percent(ofCopy)} of a copy (85%)${ofTorch}`);
      else recordSpeed(name, us <= 25, `${us.toFixed(1)} µs (25)`);
    }
  }
}

export async function acrossProcesses(): Promise<void> {
  const task = { ranks: 2, processes: true, check: [allReduce(LARGE_BYTES), allReduce(1024)] };
  for (const { name, bytes, us, ofCopy } of await measure('2 processes', task)) {
    if (bytes === LARGE_BYTES)
      recordSpeed(name, ofCopy >= 0.7, `${Math.round(us)} µs, ${percent(ofCopy)} of a copy (70%)`);
    else recordSpeed(name, undefined, `${us.toFixed(1)} µs`);
  }
}

export async function acrossGpus(ranks: number): Promise<void> {
  const sizes = [16, 64, 256].map((mebibytes) => mebibytes * MIB);
  const nccl = await peerFigures('NCCL', 'nccl_bench.py', [ranks, ...sizes], 45);
  const task = { ranks, processes: true, gpus: true, check: sizes.map((bytes) => allReduce(bytes)) };
  for (const { name, bytes, us, busbw } of await measure(`${ranks} GPUs`, task)) {
    const peer = nccl.find((line) => line.bytes === bytes)?.us;
    const ofNccl = peer ? `, ${percent(peer / us)} of NCCL (90%)` : '';
    recordSpeed(name, peer ? peer / us >= 0.9 : undefined, `${busbw.toFixed(1)} GB/s on the bus${ofNccl}`);
  }
}
