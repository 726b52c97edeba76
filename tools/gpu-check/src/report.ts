import { markdownTable } from 'markdown-table';
import type { Line } from './tasks.js';

export const isStandIn = process.argv.includes('--stand-in');

const rows: [check: string, result: string, detail: string][] = [];

export const addRow = (check: string, result: string, detail: string): void => void rows.push([check, result, detail]);

export function record(check: string, lines: readonly Line[] = []): void {
  const failures = lines.flatMap(({ failed }) => failed ?? []);
  const passes = lines.filter(({ passed }) => passed).length;
  for (const failure of failures) console.error(`${check}: ${failure}`);
  addRow(
    check,
    failures.length > 0 || passes === 0 ? 'FAILED' : 'passed',
    `${passes} passed, ${failures.length} failed`,
  );
}

export function skip(check: string, reason: string): void {
  addRow(check, 'skipped', isStandIn ? 'there is no GPU under the stand-in' : reason);
}

/** A speed target is reported, and does not fail the run. The stand-in's times mean nothing. */
export function recordSpeed(check: string, isMet: boolean | undefined, detail: string): void {
  if (isStandIn) addRow(check, 'ran', 'not timed on the stand-in');
  else addRow(check, isMet === undefined ? 'measured' : isMet ? 'met' : 'missed', detail);
}

/** Prints the table, and gives the exit code. */
export function finish(): number {
  console.log(
    markdownTable([[isStandIn ? 'On the stand-in, not a GPU' : 'On the GPU', 'Result', 'Detail (target)'], ...rows]),
  );
  return rows.some(([, result]) => result === 'FAILED') ? 1 : 0;
}
