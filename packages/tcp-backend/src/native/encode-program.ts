import type { Operand } from '@ccl/core/backend';
import { combines, FORMS, formOf, NO_QUEUE, queueEndsOf, type Routine } from '@ccl/core/internal';

const KINDS = ['input', 'output', 'scratch', 'queue'];

/** A routine as the flat list of numbers that native/addon/decode.cc reads. Each list in it starts with its length. */
export function encodeProgram(routine: Routine): Float64Array {
  const endOf = queueEndsOf(routine);
  const lanes = routine.plan.lanes.map(({ follows = -1, steps }) => {
    const registers = new Map<number, number>();
    const placeOf = (operand: Operand) => {
      if ('buffer' in operand) return [KINDS.indexOf(operand.buffer), operand.block];
      if ('peer' in operand) return [KINDS.indexOf('queue'), 0];
      if (!registers.has(operand.scratch)) registers.set(operand.scratch, registers.size);
      return [KINDS.indexOf('scratch'), registers.get(operand.scratch) as number];
    };
    const portsOf = (operands: readonly Operand[], sending: boolean) =>
      operands.flatMap((operand) => {
        const [kind, index] = placeOf(operand);
        const { peer, queue, answered } = 'peer' in operand ? endOf(operand, sending) : NO_QUEUE;
        return [kind, FORMS.indexOf(formOf(operand)), index, peer, queue, +answered];
      });
    const numbers = steps.flatMap((step) => {
      const { block, from, to } = step;
      return [block, +combines(step), from.length, portsOf(from, false), to.length, portsOf(to, true)].flat();
    });
    return [follows, registers.size, steps.length, numbers].flat();
  });
  return Float64Array.from([lanes.length, lanes.flat(), routine.stream, routine.route.members.length].flat());
}
