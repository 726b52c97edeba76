import type { Work } from '@ccl/core/backend';
import { DTYPES, lower, type Port, REDUCE_OPS } from '@ccl/core/internal';

const KINDS = ['input', 'output', 'scratch', 'queue'];
const FORMS = ['input', 'partial', 'result'];

/** Work as the flat list of numbers that native/addon/decode.cc reads. Each list in it starts with its length. */
export function encodeProgram(work: Work, tileBytes: number): Float64Array {
  const { lanes, tileLength, scratchBytes } = lower(work, tileBytes);
  const numbers = [DTYPES.indexOf(work.dtype), work.op ? REDUCE_OPS.indexOf(work.op) : -1, lanes.length];
  const writePorts = (ports: readonly Port[]) => {
    numbers.push(ports.length);
    for (const { kind, holds, dtype, offset, peer, queue, replyTo, answered } of ports) {
      numbers.push(
        KINDS.indexOf(kind),
        FORMS.indexOf(holds),
        DTYPES.indexOf(dtype),
        offset,
        peer,
        queue,
        replyTo,
        +answered,
      );
    }
  };
  for (const { follows, tiles, steps } of lanes) {
    numbers.push(follows, tiles, steps.length);
    for (const { length, computes, from, to } of steps) {
      numbers.push(length, +computes);
      writePorts(from);
      writePorts(to);
    }
  }
  numbers.push(tileLength, scratchBytes, work.stream, work.route.members.length, work.yields ? 1 : 0);
  return Float64Array.from(numbers);
}
