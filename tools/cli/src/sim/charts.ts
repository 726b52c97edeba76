import type { Trace } from '@ccl/inprocess';
import * as Plot from '@observablehq/plot';
import { sizeText } from '../size-text.js';

/** A page shows the lanes of this many ranks, and this many slices of each lane. */
export const RANKS_SHOWN = 16;
const SLICES_SHOWN = 100;
/** In a larger job, each row and column of the traffic stands for several ranks. */
const TRAFFIC_CELLS = 64;

export function timelineChart({ traceEvents }: Trace): Plot.PlotOptions {
  const lanes = new Map<string, (typeof traceEvents)[number][]>();
  const names = new Map<string, unknown>();
  for (const event of traceEvents.filter(({ pid }) => pid < RANKS_SHOWN).sort((a, b) => a.pid - b.pid)) {
    const key = `${event.pid} ${event.tid}`;
    if (event.name === 'thread_name') names.set(key, `rank ${event.pid}, ${event.args?.name}`);
    if (event.ph === 'X' && event.cat !== 'call' && event.dur && !lanes.get(key)?.push(event)) lanes.set(key, [event]);
  }
  const slices = [...lanes].flatMap(([key, steps]) => {
    const each = Math.ceil(steps.length / SLICES_SHOWN);
    return steps.flatMap(({ name, cat, ts = 0 }, index) => {
      if (index % each > 0) return [];
      const last = steps[Math.min(index + each, steps.length) - 1];
      const title = each > 1 ? `${name}, and the steps after it` : name;
      return { lane: `${names.get(key)}`, title, step: cat, from: ts, to: (last.ts ?? 0) + (last.dur ?? 0) };
    });
  });
  const domain = [...new Set(slices.map(({ lane }) => lane))].sort(new Intl.Collator('en', { numeric: true }).compare);
  return {
    height: 50 + 12 * domain.length,
    marginLeft: 100,
    marginTop: 35,
    x: { label: 'modelled µs', axis: 'top', grid: true, zero: true },
    y: { label: null, domain },
    color: { legend: true, domain: ['send', 'reduce', 'receive', 'copy'] },
    marks: [
      Plot.barX(slices, {
        x1: 'from',
        x2: 'to',
        y: 'lane',
        fill: 'step',
        title: 'title',
        stroke: 'white',
        strokeWidth: 0.3,
      }),
    ],
  };
}

export function trafficChart({ traceEvents }: Trace, ranks: number): Plot.PlotOptions {
  const span = Math.ceil(ranks / TRAFFIC_CELLS);
  const cells = new Map<string, { from: number; to: number; bytes: number }>();
  for (const { ph, pid, args } of traceEvents) {
    if (ph !== 's' || !args?.bytes) continue;
    const [from, to] = [pid - (pid % span), Number(args.to) - (Number(args.to) % span)];
    cells.set(`${from} ${to}`, { from, to, bytes: (cells.get(`${from} ${to}`)?.bytes ?? 0) + Number(args.bytes) });
  }
  const all = [...cells.values()];
  const domain = Array.from({ length: Math.ceil(ranks / span) }, (_, index) => index * span);
  const ticks = domain.filter((_, index) => index % Math.ceil(domain.length / 16) === 0);
  const name = (rank: number) => (span > 1 ? `ranks ${rank}-${Math.min(rank + span, ranks) - 1}` : `rank ${rank}`);
  const title = ({ from, to, bytes }: (typeof all)[number]) => `${name(from)} to ${name(to)}: ${sizeText(bytes)}`;
  const sizes = [...new Set(all.map(({ bytes }) => sizeText(bytes)))];
  return {
    width: 560,
    height: 560,
    marginTop: 40,
    marginLeft: 60,
    x: { label: 'to rank', axis: 'top', domain, ticks },
    y: { label: 'from rank', domain, ticks },
    color: { type: 'ordinal', scheme: 'YlGnBu', legend: sizes.length <= 16, tickFormat: sizeText },
    marks: [Plot.frame({ stroke: '#ccc' }), Plot.cell(all, { x: 'to', y: 'from', fill: 'bytes', title })],
  };
}
