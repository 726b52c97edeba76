import { markdownTable } from 'markdown-table';
import { ccl, measure, PEERS, type Setting } from './contenders.js';

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function sizeText(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), 3);
  return `${bytes / 1024 ** power} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

const timeText = (us: number) => (us >= 1000 ? Math.round(us).toLocaleString('en-US') : us.toPrecision(3));

/**
 * Runs ccl right beside each peer in every round, since a machine's speed drifts. A size's ratio is the median of those
 * pairs, against the peer for which it is lowest.
 */
export function compare(setting: Setting, rounds: number): { table: string; mean: number } {
  const pairs = new Map<string, { own: number[]; peer: number[] }[]>();
  for (let round = 1; round <= rounds; round++) {
    console.error(`${setting.operation} over ${setting.transport}: round ${round} of ${rounds}`);
    for (const [name, contender] of Object.entries(PEERS)) {
      const peer = measure(contender, setting);
      const own = peer && measure(ccl, setting);
      if (peer && own) pairs.set(name, [...(pairs.get(name) ?? []), { own, peer }]);
    }
  }
  const bySize = (value: (size: number) => number) => setting.sizes.map((_, size) => value(size));
  const ratios = bySize((size) =>
    Math.min(...[...pairs.values()].map((runs) => median(runs.map(({ own, peer }) => peer[size] / own[size])))),
  );
  const times = (runs: number[][]) => bySize((size) => median(runs.map((run) => run[size]))).map(timeText);
  const table = markdownTable(
    [
      ['µs', ...setting.sizes.map(sizeText)],
      ...[...pairs].map(([name, runs]) => [name, ...times(runs.map(({ peer }) => peer))]),
      ['ccl', ...times([...pairs.values()].flat().map(({ own }) => own))],
      ['ratio to the fastest', ...ratios.map((ratio) => `${ratio.toFixed(2)}×`)],
    ],
    { align: ['l', ...setting.sizes.map(() => 'r')] },
  );
  return { table, mean: geometricMean(ratios) };
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
