import { printable, ranksText } from '../errors.js';
import { durationText } from './job-report.js';
import type { TraceEvent } from './trace.js';

const [CALLS_SHOWN, RANKS_SHOWN] = [12, 4];

interface Span {
  readonly rank: number;
  readonly startUs: number;
  readonly endUs: number;
  readonly isPending: boolean;
}

/** What `ranksText` gives, back as numbers. */
function ranksIn(text: string): number[] {
  return [...text.matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
}

function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map(
    (row) => `  ${row.map((cell, at) => (at === 0 ? cell.padEnd(widths[at]) : cell.padStart(widths[at]))).join('  ')}`,
  );
}

/** Adds up a job's measured calls: the time in each kind, and the time that each rank kept the others waiting. */
export class TraceSummary {
  private readonly ranks = new Set<number>();
  private readonly kinds = new Map<string, { calls: number; totalUs: number; longestUs: number }>();
  /** The collectives of which some member's call has yet to be added. */
  private readonly meetings = new Map<string, { readonly members: string; readonly spans: Span[] }>();
  private readonly sizes = new Map<string, number>();
  private readonly keptUs = new Map<number, number>();

  /** It takes all the events of a rank at once. */
  add(events: readonly TraceEvent[]): void {
    // Communicators can have the same name and members, but each rank then makes their calls in the same order.
    const repeats = new Map<string, number>();
    for (const { cat, name, pid: rank, ts = 0, dur = 0, args = {} } of events) {
      this.ranks.add(rank);
      if (cat !== 'call') continue;
      const kind = name.split('(')[0];
      const tally = this.kinds.get(kind) ?? { calls: 0, totalUs: 0, longestUs: 0 };
      this.kinds.set(kind, {
        calls: tally.calls + 1,
        totalUs: tally.totalUs + dur,
        longestUs: Math.max(tally.longestUs, dur),
      });
      if (typeof args.from === 'number' && args.from !== rank) this.charge(args.from, dur);
      if (args.number === undefined) continue;
      const key = `${args.communicator} ${args.members} ${args.number}`;
      const repeat = (repeats.get(`${rank} ${key}`) ?? 0) + 1;
      repeats.set(`${rank} ${key}`, repeat);
      this.attend(`${key} ${repeat}`, `${args.members}`, {
        rank,
        startUs: ts,
        endUs: ts + dur,
        isPending: args.state !== 'done',
      });
    }
  }

  /** It is empty if there were no calls. */
  toString(): string {
    for (const { members, spans } of this.meetings.values()) this.chargeAbsent(members, spans);
    this.meetings.clear();
    if (this.kinds.size === 0) return '';
    const time = (us: number) => durationText(us / 1000);
    const kinds = [...this.kinds].sort(([, a], [, b]) => b.totalUs - a.totalUs).slice(0, CALLS_SHOWN);
    const rows = kinds.map(([kind, { calls, totalUs, longestUs }]) => [
      kind,
      `${calls}`,
      time(totalUs),
      time(longestUs),
    ]);
    const keepers = [...this.keptUs]
      .filter(([, us]) => us > 0)
      .sort(([, a], [, b]) => b - a)
      .slice(0, RANKS_SHOWN);
    const kept = keepers.map(([rank, us]) => [`rank ${rank}`, time(us)]);
    return printable(
      [
        `ccl: the time in calls, added up over ${ranksText([...this.ranks])}:`,
        ...table([['call', 'calls', 'time', 'longest'], ...rows]),
        ...(kept.length > 0 ? table([['kept the others waiting', 'time'], ...kept]) : []),
      ].join('\n'),
    );
  }

  /** The time that the members of a collective spend in it before the last of them comes is that one's doing. */
  private attend(key: string, members: string, span: Span): void {
    const meeting = this.meetings.get(key) ?? { members, spans: [] };
    const size = this.sizes.get(members) ?? ranksIn(members).length;
    this.sizes.set(members, size);
    if (meeting.spans.push(span) < size) {
      this.meetings.set(key, meeting);
      return;
    }
    this.meetings.delete(key);
    const last = meeting.spans.reduce((a, b) => (b.startUs > a.startUs ? b : a));
    for (const { startUs, endUs } of meeting.spans) this.charge(last.rank, Math.min(endUs, last.startUs) - startUs);
  }

  /** A collective that did not finish was waiting for those that never came. */
  private chargeAbsent(members: string, spans: readonly Span[]): void {
    const absent = ranksIn(members).filter((rank) => this.ranks.has(rank) && !spans.some((span) => span.rank === rank));
    const waitedUs = spans.reduce((sum, { startUs, endUs, isPending }) => sum + (isPending ? endUs - startUs : 0), 0);
    for (const rank of absent) this.charge(rank, waitedUs / absent.length);
  }

  private charge(rank: number, us: number): void {
    this.keptUs.set(rank, (this.keptUs.get(rank) ?? 0) + us);
  }
}
