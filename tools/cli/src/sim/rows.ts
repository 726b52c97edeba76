import type { Model } from '@ccl/inprocess';
import { bandwidthsOf, blocksOf, type OperationName, shapeOf, type Variant } from '../operations.js';

interface Settings extends Variant {
  readonly operation: OperationName;
}

export type Row = ReturnType<typeof predictRow>;

export function predictRow(model: Model, { operation, ...call }: Settings, size: number) {
  const { ranks, nodes, name: topology } = model;
  const { count, bytes } = blocksOf(operation, call.dtype, ranks, size);
  const { us, algorithm, trace } = model.predict(shapeOf(operation).call, { ...call, count });
  const redop = operation.includes('reduce') ? call.op : 'none';
  const what = { op: operation, bytes, count, dtype: call.dtype, redop, ranks, nodes, topology, algorithm };
  return {
    requested: call.algorithm,
    trace,
    figures: { ...what, us, ...bandwidthsOf(operation, ranks, bytes, us), modelled: true },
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
