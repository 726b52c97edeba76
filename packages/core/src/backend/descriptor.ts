import type { Algorithm } from '../algorithms/algorithm.js';
import type { DType } from '../data/dtype.js';
import type { ReduceOp } from '../data/reduction.js';

/** Every {@link CallName}. The wire format stores a name as its index here, so new ones go at the end. */
export const CALL_NAMES = [
  'allReduce',
  'reduce',
  'broadcast',
  'allGather',
  'reduceScatter',
  'gather',
  'scatter',
  'allToAll',
  'allToAllV',
  'allToAllVC',
  'allGatherV',
  'gatherV',
  'scatterV',
  'reduceScatterV',
  'barrier',
  'broadcastArray',
  'broadcastObject',
  'allGatherObject',
  'split',
  'window',
  'closeWindow',
  'send',
  'recv',
  'agree',
  'shrink',
  'scan',
  'gatherObject',
  'scatterObject',
  'grow',
] as const;

export type CallName = (typeof CALL_NAMES)[number];

export const MAX_LABEL_BYTES = 191;

/** What ranks compare about a call. A field that does not apply is left out. */
export interface Descriptor {
  readonly call: CallName;
  /** The rank found an argument wrong and took no part. */
  readonly refused?: true | undefined;
  readonly dtype?: DType | undefined;
  /** Only where it is not `dtype`. */
  readonly outputDtype?: DType | undefined;
  readonly op?: ReduceOp | undefined;
  readonly count?: number | undefined;
  /** Stands for a list of counts that all ranks pass. */
  readonly digest?: bigint | undefined;
  readonly rowLength?: number | undefined;
  readonly root?: number | undefined;
  readonly peer?: number | undefined;
  /** Only where the caller chose one. */
  readonly algorithm?: Algorithm | undefined;
  readonly label?: string | undefined;
  /** The name of an op from `defineOp`, in place of `op`, and the elements in each of its records. */
  readonly customOp?: string | undefined;
  readonly width?: number | undefined;
  readonly exclusive?: true | undefined;
  /** The dtype of the option `indices`. */
  readonly indices?: DType | undefined;
}

/** One line that shows every field, such as `allReduce(f32 × 4096, sum)`. */
export function describe(descriptor: Descriptor): string {
  const { call, refused, dtype, outputDtype, op, count, digest, rowLength, root, peer, algorithm, label } = descriptor;
  if (refused) return `a refused ${call}`;
  const fields: string[] = [];
  const types = outputDtype ? `${dtype} → ${outputDtype}` : dtype;
  if (count !== undefined) fields.push(`${types} × ${count}`);
  else if (types) fields.push(types);
  if (digest !== undefined) fields.push(`counts #${digest.toString(16).padStart(16, '0')}`);
  if (rowLength !== undefined) fields.push(`rows of ${rowLength}`);
  const { customOp, width, exclusive, indices } = descriptor;
  if (op) fields.push(op);
  if (customOp !== undefined) fields.push(`op ${JSON.stringify(customOp)} of width ${width}`);
  if (exclusive) fields.push('exclusive');
  if (indices) fields.push(`${indices} indices`);
  if (root !== undefined) fields.push(`root ${root}`);
  if (peer !== undefined) fields.push(`peer ${peer}`);
  if (algorithm) fields.push(algorithm);
  if (label !== undefined) fields.push(JSON.stringify(label));
  return `${call}(${fields.join(', ')})`;
}
