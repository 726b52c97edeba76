import type { Memory } from '@ccl/core/backend';
import { elementBytes, type Instruction, type Port } from '@ccl/core/internal';
import { GpuBuffer } from '../memory/buffer.js';
import type { Task } from '../step.js';
import type { Exports, Mapping } from './exports.js';

/** A block of a caller's buffer that other processes read where it lies. */
export interface Lent {
  readonly port: Port;
  readonly mapping: Mapping;
}

export const overlap = (a: Extent, b: Extent): boolean =>
  a.buffer === b.buffer && a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;

type Extent = Pick<Memory, 'buffer' | 'byteOffset' | 'byteLength'>;

/** The blocks of input that a call in place overwrites, perhaps before a peer has read them. */
export function overwrittenIn(task: Task): Set<Port> {
  if (!overlap(task.input, task.output)) return new Set();
  const extentOf = ({ kind, offset, dtype }: Port, length: number): Extent => {
    const { buffer, byteOffset } = kind === 'input' ? task.input : task.output;
    return { buffer, byteOffset: byteOffset + offset, byteLength: length * elementBytes(dtype) };
  };
  const steps = task.program.lanes.flatMap((lane) => lane.steps);
  const writes = steps.flatMap(({ computes, from, to, length }) => {
    const kept = !computes && from[0]?.kind === 'input' ? extentOf(from[0], length).byteOffset : undefined;
    const written = to.filter(({ kind }) => kind === 'output').map((port) => extentOf(port, length));
    return written.filter(({ byteOffset }) => byteOffset !== kept);
  });
  // A block that is answered is overwritten only by its answer, which the reader makes of it.
  const unanswered = steps.filter(({ to }) => to.some(({ kind, answered }) => kind === 'queue' && !answered));
  return new Set(
    unanswered.flatMap(({ from, length }) =>
      from.filter((port) => port.kind === 'input' && writes.some((write) => overlap(write, extentOf(port, length)))),
    ),
  );
}

/** Finds, for each step of one run, a block that holds its outcome for as long as the run lasts and can be exported. */
export function lenderFor(task: Task, overwritten: ReadonlySet<Port>, exports: Exports) {
  const asked = new Map<object, Mapping | undefined>();
  function lend(port: Port): Lent | undefined {
    const memory = port.kind === 'input' || port.kind === 'output' ? task[port.kind] : undefined;
    if (!(memory instanceof GpuBuffer) || overwritten.has(port)) return undefined;
    const { allocation } = memory;
    if (!asked.has(allocation)) asked.set(allocation, exports.mappingOf(allocation));
    const mapping = asked.get(allocation);
    return mapping && { port, mapping };
  }
  return ({ computes, from, to }: Instruction): Lent | undefined =>
    (computes ? to : [...from, ...to]).reduce<Lent | undefined>((found, port) => found ?? lend(port), undefined);
}
