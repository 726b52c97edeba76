// Reads what nccl-tests and `ccl bench` print. A row is known by its own arithmetic: after a size, a count and a type come a
// time and the bandwidth that it gives. So the columns between them, and whatever a launcher puts in front, do not matter.

import { stripVTControlCharacters } from 'node:util';
import type { DType } from '@ccl/core';
import { DTYPES } from '@ccl/core/internal';
import type { Library } from '@ccl/inprocess';
import { ownDtypeName } from '../arguments.js';

export interface LoggedRow {
  readonly bytes: number;
  readonly dtype: DType;
  readonly us: number;
  /** What `ccl bench` ran. */
  readonly algorithm: string | undefined;
}

/** One run of a benchmark. What its log does not say is undefined. */
export interface Run {
  operation?: string | undefined;
  ranks?: number | undefined;
  nodes?: number | undefined;
  library?: Library | undefined;
  readonly rows: LoggedRow[];
}

const MOST_LINE_CHARACTERS = 1000;

const ROW = /(?:^|[\s:\]>|])(\d+)\s+\d+\s+([a-z]\w*)(?=\s|$)(.*)/i;
/** What NCCL itself prints can break into a row, and brings a line end with it. */
const NCCL_LINE = /\S*:\d+:\d+ \[\d+\] (?:\S+ )?NCCL [A-Z]+\b.*|NCCL version \S+/;
const FIGURES = /(?:\s+(?:[\d.]+(?:e[+-]?\d+)?|N\/A)){3,}\s*$/i;
const PROGRAM = /\b([a-z][a-z_]*?)_perf(?:_mpi)?\b/i;
const DEVICE = /\bRank\s+(\d+)\s+(?:Group\s+\d+\s+)?Pid\s+\d+\s+on\s+(\S+)/i;
const TITLE = /#\s+(\w+), (\d+) ranks?, \w+ backend, \w+ engine, ([^,]*)(?:, (\d+) nodes?)?/i;

const dtypeOf = (name: string) => DTYPES.find((dtype) => dtype === ownDtypeName(name.toLowerCase()));

function rowIn(bytes: number, dtype: DType, rest: string): LoggedRow | undefined {
  const cells = rest.trim().split(/\s+/);
  const givesBandwidth = (time: string, at: number) => {
    const [us, algbw] = [Number(time), Number(cells[at + 1])];
    const rounding = 0.5 * 10 ** -(time.split('.')[1]?.length ?? 0);
    // A time is positive, and has a decimal point unless it is long, which tells it from a root.
    const isTime = us > 0 && (time.includes('.') || us >= 1000) && at + 2 < cells.length;
    return isTime && Math.abs(bytes / us / 1000 - algbw) <= 0.006 + algbw * (0.01 + rounding / us);
  };
  const us = Number(cells.find(givesBandwidth));
  return us > 0 ? { bytes, dtype, us, algorithm: cells.slice(8).find((cell) => /^[a-z]+$/.test(cell)) } : undefined;
}

class LogReader {
  readonly runs: Run[] = [{ rows: [] }];
  private hosts = new Map<number, string>();
  private hasHeader = false;
  /** The start of a row that something has broken into. */
  private broken: { readonly bytes: number; readonly dtype: DType; rest: string } | undefined;

  read(whole: string): void {
    const line = whole.replace(NCCL_LINE, '');
    const [, size, type = '', rest] = ROW.exec(line) ?? [];
    const dtype = dtypeOf(type);
    if (/^\W*(\d+\W+)?\{"op"/.test(line)) this.readJson(line.slice(line.indexOf('{')));
    else if (dtype) this.take({ bytes: Number(size), dtype, rest });
    else if (this.broken && FIGURES.test(` ${line}`))
      this.take({ ...this.broken, rest: this.broken.rest + FIGURES.exec(` ${line}`)?.[0] });
    else this.readComment(line);
  }

  private take(start: NonNullable<LogReader['broken']>): void {
    const row = rowIn(start.bytes, start.dtype, start.rest);
    this.broken = row ? undefined : start;
    if (row && row.bytes > 0) (this.runs.at(-1) as Run).rows.push(row);
  }

  private readComment(line: string): void {
    const [title, device, program] = [TITLE, DEVICE, PROGRAM].map((pattern) => pattern.exec(line));
    if (title) {
      const [, operation, ranks, links, nodes = links.trim() === 'shm' ? '1' : undefined] = title;
      Object.assign(this.begin(true), {
        operation,
        ranks: Number(ranks),
        nodes: nodes && Number(nodes),
        library: 'ccl',
      });
    } else if (device) {
      const run = this.begin(false);
      this.hosts.set(Number(device[1]), device[2]);
      // Ranks may print out of order, and a log may have lost some of them.
      Object.assign(run, {
        ranks: Math.max(run.ranks ?? 0, Number(device[1]) + 1),
        nodes: new Set(this.hosts.values()).size,
      });
    } else if (program && !/concluded/i.test(line)) this.begin(this.hasHeader, false).operation = program[1];
    else if (/\bnThread\b/i.test(line)) this.begin(true);
  }

  /** Gives the run that a heading belongs to. A run that was cut short may have a header and no rows. */
  private begin(isHeader: boolean, marks = isHeader): Run {
    if ((this.runs.at(-1) as Run).rows.length > 0 || (isHeader && this.hasHeader)) {
      this.runs.push({ rows: [] });
      [this.hosts, this.hasHeader, this.broken] = [new Map(), false, undefined];
    }
    this.hasHeader ||= marks;
    return this.runs.at(-1) as Run;
  }

  private readJson(text: string): void {
    try {
      const { op, ranks, bytes, us, dtype, algorithm, transports, modelled } = JSON.parse(text);
      const type = dtypeOf(`${dtype}`);
      if (modelled || !type || !(bytes > 0 && us > 0 && Number.isSafeInteger(bytes) && Number.isFinite(us))) return;
      const rows = [{ bytes, us, dtype: type, algorithm }];
      this.runs.push(
        { operation: `${op}`, ranks, nodes: `${transports}` === 'shm' ? 1 : undefined, library: 'ccl', rows },
        { rows: [] },
      );
    } catch {
      // It is the last line of a run that was cut short.
    }
  }
}

/** The runs that have rows. The text is UTF-8, or UTF-16 with a byte-order mark. */
export function runsIn(bytes: Uint8Array): Run[] {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  const reader = new LogReader();
  for (const line of new TextDecoder(encoding).decode(bytes).split(/[\r\n]+/))
    reader.read(stripVTControlCharacters(line.slice(0, MOST_LINE_CHARACTERS)).replaceAll(/\s+/g, ' '));
  return reader.runs.filter(({ rows }) => rows.length > 0);
}
