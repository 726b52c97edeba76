// The checks' time limits add up to under 8 minutes.

import { fileURLToPath } from 'node:url';
import { markdownTable } from 'markdown-table';
import { type Line, linesOf, runTask } from './tasks.js';

const testDriver = process.argv.includes('--test-driver');
const LARGE_BYTES = testDriver ? 64 << 10 : 256 << 20;
const rows: [check: string, result: string, detail: string][] = [];

function record(check: string, lines: readonly Line[] | undefined, missing = ''): void {
  const failures = lines?.flatMap(({ failed }) => failed ?? []) ?? [];
  const passes = lines?.filter(({ passed }) => passed).length ?? 0;
  for (const failure of failures) console.error(`${check}: ${failure}`);
  if (!lines) rows.push([check, 'skipped', missing]);
  else
    rows.push([
      check,
      failures.length > 0 || passes === 0 ? 'FAILED' : 'passed',
      `${passes} passed, ${failures.length} failed`,
    ]);
}

/** A speed target is reported, and does not fail the run. The stand-in's times mean nothing. */
function recordSpeed(check: string, isMet: boolean, detail: string): void {
  rows.push(testDriver ? [check, 'ran', 'not timed on the test driver'] : [check, isMet ? 'met' : 'missed', detail]);
}

async function benchmark(ranks: number, torch: readonly Line[]): Promise<void> {
  const cases = [
    { operation: 'all_reduce', dtype: 'f32', bytes: LARGE_BYTES },
    { operation: 'all_reduce', dtype: 'bf16', bytes: LARGE_BYTES },
    { operation: 'all_to_all', dtype: 'f32', bytes: LARGE_BYTES },
    { operation: 'all_reduce', dtype: 'f32', bytes: 1024 },
  ] as const;
  const lines = (await runTask({ testDriver, ranks, cases }, 55)) ?? [];
  record(`benchmark results, ${ranks} ranks`, lines);
  for (const { op, dtype, bytes, us = 0, ofCopy = 0 } of lines.filter((line) => line.op)) {
    const name = `${op} ${dtype}, ${bytes} B, ${ranks} ranks`;
    const peer =
      op === 'all_reduce' ? torch.find((line) => line.ranks === ranks && line.dtype === dtype)?.us : undefined;
    const ofTorch = peer ? `, ${(peer / us).toFixed(2)}× PyTorch (1.5×)` : '';
    if (bytes !== LARGE_BYTES) recordSpeed(name, us <= 25, `${us.toFixed(1)} µs (25)`);
    else
      recordSpeed(
        name,
        ofCopy >= 0.85 && (peer ?? Infinity) / us >= 1.5,
        `${Math.round(us)} µs, ${Math.round(100 * ofCopy)}% of a copy (85%)${ofTorch}`,
      );
  }
}

for (const ranks of [2, 4, 8])
  record(`conformance, ${ranks} ranks on one GPU`, await runTask({ testDriver, ranks }, 45));
record('conformance, 2 processes over IPC', await runTask({ testDriver, ranks: 2, processes: true }, 80));
record(
  'conformance, 2 processes over TCP',
  await runTask({ testDriver, ranks: 2, processes: true, transport: 'tcp' }, 80),
);

const sanitizer = ['compute-sanitizer', '--error-exitcode', '1'];
const noGpu = 'there is no GPU under the test driver';
const sanitized = testDriver
  ? undefined
  : await runTask({ testDriver, ranks: 3, only: '^random calls|prepared' }, 40, sanitizer);
record('compute-sanitizer', sanitized, testDriver ? noGpu : 'it is not on the PATH');

const script = fileURLToPath(import.meta.resolve('../torch_bench.py'));
const torch =
  (testDriver
    ? undefined
    : await linesOf(['python3', script, `${LARGE_BYTES}`, '4:f32', '4:bf16', '8:f32', '8:bf16'], 25)) ?? [];
if (!torch.some(({ us }) => us))
  rows.push([
    'PyTorch',
    'skipped',
    testDriver ? noGpu : (torch[0]?.failed?.split('\n').at(-1) ?? 'there is no python3'),
  ]);
for (const ranks of [4, 8]) await benchmark(ranks, torch);

console.log(
  markdownTable([[testDriver ? 'On the test driver, not a GPU' : 'On the GPU', 'Result', 'Detail (target)'], ...rows]),
);
process.exitCode = rows.some(([, result]) => result === 'FAILED') ? 1 : 0;
