// Scaling every latency and every size alike scales a call's time alike. So one curve of the model's times, over size, gives
// them under any protocol: with a latency factor λ and a bandwidth factor β, the time of s bytes is λ · curve(s / λβ).
// Fitting protocols is then a search in two numbers for each stretch of sizes, and a choice of where stretches end.

/** A measured time, and the model's times for that call with no protocol. */
export interface Sample {
  readonly bytes: number;
  readonly us: number;
  curve(bytes: number): number;
}

export interface Protocol {
  readonly fromBytes: number;
  readonly latencyFactor: number;
  readonly bandwidthFactor: number;
}

type Factors = Omit<Protocol, 'fromBytes'>;

/** NCCL has three protocols, and changes its algorithm and its number of channels too. */
const MOST_STRETCHES = 12;
/** A further stretch must lower the sum of squared relative errors by this much. */
const STRETCH_COST = 0.03 ** 2;

export const timeOf = (
  { curve }: Pick<Sample, 'curve'>,
  bytes: number,
  { latencyFactor, bandwidthFactor }: Factors,
): number => latencyFactor * curve(bytes / (latencyFactor * bandwidthFactor));

/** Interpolates between times at sizes that grow by `ratio`. Beyond the last it goes on in a straight line. */
export function curveThrough(firstBytes: number, ratio: number, times: readonly number[]): Sample['curve'] {
  return (bytes) => {
    const at = Math.min(Math.floor(Math.log(bytes / firstBytes) / Math.log(ratio)), times.length - 2);
    const low = firstBytes * ratio ** at;
    return at < 0 ? times[0] : times[at] + ((times[at + 1] - times[at]) * (bytes - low)) / (low * (ratio - 1));
  };
}

/** The factors that fit a stretch best. Where the samples leave one of them open, it stays close to 1. */
function fitStretch(samples: readonly Sample[]): Factors & { readonly cost: number } {
  const fitAt = (logProduct: number) => {
    const gaps = samples.map(({ bytes, us, curve }) => Math.log(us / curve(bytes / Math.exp(logProduct))));
    const logLatency = gaps.reduce((sum, gap) => sum + gap) / gaps.length;
    const pull = 1e-5 * (logLatency ** 2 + (logProduct - logLatency) ** 2);
    const cost = gaps.reduce((sum, gap) => sum + (gap - logLatency) ** 2, pull);
    return {
      logProduct,
      cost,
      latencyFactor: Math.exp(logLatency),
      bandwidthFactor: Math.exp(logProduct - logLatency),
    };
  };
  let best = fitAt(0);
  for (const [step, reach] of [
    [0.5, 24],
    [0.05, 10],
    [0.005, 10],
  ]) {
    const centre = best.logProduct;
    for (let at = -reach; at <= reach; at++) {
      const other = fitAt(centre + at * step);
      if (other.cost < best.cost) best = other;
    }
  }
  return best;
}

/** Divides samples, given by size, into stretches by dynamic programming. Each starts with the last size of the one before. */
function stretchesOf(sizes: readonly Sample[][]): Sample[][][] {
  const costs = sizes.map((_, last) =>
    sizes.slice(0, last).map((_, first) => fitStretch(sizes.slice(first, last + 1).flat()).cost + STRETCH_COST),
  );
  let best = sizes.map((_, last) => ({ cost: last === 0 ? 0 : Infinity, ends: [0] }));
  for (let round = 0; round < MOST_STRETCHES; round++) {
    const before = best;
    best = before.map((own, last) =>
      costs[last].reduce((least, cost, first) => {
        const total = before[first].cost + cost;
        return total < least.cost ? { cost: total, ends: [...before[first].ends, last] } : least;
      }, own),
    );
  }
  const ends = best.at(-1)?.ends ?? [];
  return ends.slice(1).map((last, index) => sizes.slice(ends[index], last + 1));
}

/**
 * The protocols under which the model comes closest to the samples, in order of size. The first is from 0, and no stretch
 * goes across one of `steps`.
 */
export function fitProtocols(samples: readonly Sample[], steps: readonly number[]): Protocol[] {
  const starts = [0, ...steps.toSorted((a, b) => a - b)];
  const sorted = samples.toSorted((a, b) => a.bytes - b.bytes);
  const protocols = starts.flatMap((start, piece) => {
    const sizes: Sample[][] = [];
    for (const sample of sorted.filter(({ bytes }) => bytes >= start && bytes < (starts[piece + 1] ?? Infinity)))
      if (sample.bytes < 1.4 * (sizes.at(-1)?.[0].bytes ?? 0) && sizes.length > 1) sizes.at(-1)?.push(sample);
      else sizes.push([sample]);
    return (sizes.length === 1 ? [sizes] : stretchesOf(sizes)).map((stretch, at) => {
      const { latencyFactor, bandwidthFactor } = fitStretch(stretch.flat());
      return { fromBytes: at === 0 ? start : stretch[0][0].bytes, latencyFactor, bandwidthFactor };
    });
  });
  return protocols.with(0, { ...protocols[0], fromBytes: 0 });
}
