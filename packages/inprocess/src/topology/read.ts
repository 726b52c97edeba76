import { CclError } from '@ccl/core';
import { invalid, PATTERNS, type Reader, read } from '@ccl/core/internal';
import { PRESETS } from './presets.js';
import type { Topology } from './topology.js';

export const MAX_RANKS = 65_536;
const MAX_DEVICES_PER_NODE = 128;

const MOST_PROTOCOLS = 256;

const { count, numeric, object, size, text } = read;

const version: Reader<number> = (path, value) => {
  const number = numeric(value);
  if (number !== 1 && number !== 2) throw invalid(path, '1 or 2, the only versions that this release reads', value);
  return number;
};

function quantity(
  path: string,
  value: unknown,
  allowed: string,
  scaleOf: (unit: string) => number | undefined,
): number {
  const parts =
    typeof value === 'string' && /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(\D*)$/i.exec(value.trim().slice(0, 100));
  const amount = parts ? Number(parts[1]) * (scaleOf(parts[2].replaceAll(/\s/g, '')) ?? NaN) : NaN;
  if (typeof value === 'string' && /\d,\d/.test(value))
    throw invalid(path, 'written with a decimal point and no comma, which could mean either that or thousands', value);
  if (!Number.isFinite(amount)) throw invalid(path, allowed, value);
  return amount;
}

const MICROSECONDS = new Map([
  ['ns', 1e-3],
  ['us', 1],
  ['μs', 1],
  ['ms', 1e3],
  ['s', 1e6],
]);

const time: Reader<number> = (path, value) =>
  value === 0
    ? 0
    : quantity(path, value, "a time with its unit, such as '5 us'", (unit) =>
        MICROSECONDS.get(
          unit
            .normalize('NFKC')
            .toLowerCase()
            .replace(/secs?$/, 's'),
        ),
      );

/** Letter case alone tells bits from bytes, so a unit that may have lost its case is refused. */
function bytesPerUsIn(unit: string): number | undefined {
  const parts = /^([kmgt])(i?)(bits?|bytes?|b)(?:\/s(?:ec)?|ps)$/i.exec(unit);
  if (!parts) return undefined;
  const [, prefix, binary, what] = parts;
  if (what.length === 1 && ((what === 'b' && unit === unit.toLowerCase() && prefix !== 'k') || unit.endsWith('BPS')))
    return undefined;
  const bytes = (binary ? 1024 : 1000) ** (1 + 'kmgt'.indexOf(prefix.toLowerCase()));
  return bytes / (what === 'b' || /^bit/i.test(what) ? 8 : 1) / 1e6;
}

const bandwidth: Reader<number> = (path, value) => {
  const allowed = "above 0, with a unit that tells bytes from bits, such as '25 GB/s' or '200 Gb/s'";
  const bytesPerUs = quantity(path, value, allowed, bytesPerUsIn);
  if (bytesPerUs === 0) throw invalid(path, allowed, value);
  return bytesPerUs;
};

/** A small number was surely meant in some larger unit. */
const memory: Reader<number> = (path, value) => {
  if (typeof numeric(value) === 'number' && size(path, value) < 4096)
    throw invalid(path, "given with its unit, such as '80 GiB'", value);
  return size(path, value);
};

const share =
  (least: number): Reader<number> =>
  (path, value) => {
    const number = numeric(value);
    if (typeof number === 'number' && number >= least && number <= 1) return number;
    throw invalid(path, `a number from ${least} to 1`, value);
  };

const presetName = read.word(Object.keys(PRESETS));

const factor: Reader<number> = (path, value) => {
  const number = numeric(value);
  if (typeof number === 'number' && number >= 1e-6 && number <= 1e6) return number;
  throw invalid(path, 'a number from 0.000001 to 1000000', value);
};

const protocol = object({
  call: read.word([...PATTERNS, 'send'] as const),
  from: size,
  latencyFactor: factor,
  bandwidthFactor: factor,
});

const protocols = (path: string, value: unknown) => {
  if (Array.isArray(value) && value.length > MOST_PROTOCOLS)
    throw invalid(path, `a list of at most ${MOST_PROTOCOLS}`, value);
  return read.list(protocol)(path, value);
};

const LINK = { latency: time, bandwidth, overhead: time, ramp: time, rampShare: share(0.001), protocols };

const topology = object({
  version,
  name: text,
  preset: presetName,
  nodes: count(MAX_RANKS),
  devicesPerNode: count(MAX_DEVICES_PER_NODE),
  memory,
  launch: time,
  fabric: object({ ...LINK, switchBandwidth: bandwidth }),
  network: object({ ...LINK, ports: count(MAX_DEVICES_PER_NODE), deviceShare: share(0) }),
});

/** A topology in microseconds and bytes, with its preset filled in. */
export type Settings = ReturnType<typeof topology>;

export function readTopology(given: unknown): Settings {
  const own = typeof given === 'string' ? { preset: presetName('topology', given) } : topology('topology', given);
  if (own.version === 1 && (own.fabric?.protocols || own.network?.protocols))
    throw new CclError('INVALID_ARGUMENT', 'topology.version must be 2, since it has protocols');
  const base = own.preset === undefined ? {} : topology('topology', PRESETS[own.preset]);
  return { ...base, ...own, fabric: { ...base.fabric, ...own.fabric }, network: { ...base.network, ...own.network } };
}

/**
 * Reads the text of a topology file. A mistake in it is an `INVALID_ARGUMENT` that gives its path.
 *
 * @example
 * ```ts
 * simulator({ ranks: 16, topology: parseTopology(await readFile('cluster.json', 'utf8')) });
 * ```
 */
export function parseTopology(json: string): Topology {
  const value = read.json('a topology file', json);
  if (readTopology(Object(value) === value ? value : topology('topology', value)).version === undefined)
    throw new CclError('INVALID_ARGUMENT', 'topology.version is missing: add "version": 1');
  return value as Topology;
}
