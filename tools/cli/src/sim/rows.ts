import { bandwidthsOf } from '../operations.js';
import { type Call, type Cluster, likeOf, predict } from './predict.js';

export type Row = Awaited<ReturnType<typeof predictRow>>;

export async function predictRow(cluster: Cluster, call: Call, size: number) {
  const { operation, dtype, skew } = call;
  const { ranks, nodes, name: topology } = cluster.model;
  const { count, bytes, us, algorithm, trace } = await predict(cluster, call, size);
  const redop = /reduce|scan/.test(operation) ? call.op : 'none';
  const what = {
    op: operation,
    bytes,
    count,
    dtype,
    redop,
    skew,
    ranks,
    nodes,
    topology,
    library: cluster.library,
    algorithm,
  };
  return {
    requested: call.algorithm,
    trace,
    figures: { ...what, us, ...bandwidthsOf(likeOf(operation), ranks, bytes, us), modelled: true },
  };
}

export const COLUMNS = [
  ['size (B)', 12],
  ['count', 12],
  ['type', 7],
  ['op', 5],
  ['algorithm', 13],
  ['time (µs)', 12],
  ['algbw (GB/s)', 13],
  ['busbw (GB/s)', 13],
] as const;

export function cellsOf({ figures }: Row): (string | number)[] {
  const { bytes, count, dtype, redop, algorithm, us, algbw, busbw } = figures;
  return [bytes, count, dtype, redop, algorithm, us.toFixed(2), algbw.toFixed(3), busbw.toFixed(3)];
}
