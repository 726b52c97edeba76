// Ranks in one process need no queues. Their plans are followed together, once, on references in place of data: sending
// a block lends it, and a receive that only stores a value becomes one more target of the step that made it. So a
// direct all-reduce comes to one kernel for each rank, which reads every input once and writes every output once.

import { CclError } from '@ccl/core';
import type { Memory, Orderings } from '@ccl/core/backend';
import { elementBytes, type Instruction, type Port } from '@ccl/core/internal';
import type { Gpu } from '../gpu/gpu.js';
import type { Pins } from '../memory/pinned.js';
import { type Place, placeIn, type Task, type Typing } from '../step.js';

/** One rank's part of a call. It is lowered with whole blocks as tiles. */
export interface Part extends Task {
  /** The same whenever that work is started on those buffers. */
  readonly id: number;
  readonly rank: number;
  readonly gpu: Gpu;
}

/** A part as it is started once. */
export interface Entrant {
  readonly part: Part;
  readonly orderings: Orderings | undefined;
}

/** A block of some rank's input, or the combination of other values. */
export interface Value {
  readonly id: number;
  readonly owner: Part;
  readonly length: number;
  readonly typing: Typing;
  /** Where a block of input lies. */
  readonly place?: Place;
  readonly sources: readonly Value[];
  /** A combination comes one level after its last source. */
  readonly level: number;
  /** The places in outputs where it ends up. */
  readonly targets: Place[];
}

/** Every value of a call, each after its sources. Ranks that compute the same thing share one value. */
export function trace(parts: readonly Part[], pins: Pins): Value[] {
  const values = new Map<string, Value>();
  const queues = new Map<string, (Value | undefined)[]>();
  const stored = new Map<string, Value | undefined>();
  const intern = (key: string, make: () => Omit<Value, 'id' | 'targets'>) => {
    if (!values.has(key)) values.set(key, { ...make(), id: values.size, targets: [] });
    return values.get(key) as Value;
  };
  const queueOf = (from: number, to: number, { queue }: Port) => {
    const key = `${from} ${to} ${queue}`;
    return queues.get(key) ?? (queues.set(key, []).get(key) as (Value | undefined)[]);
  };

  function execute(owner: Part, { from, to, length, computes }: Instruction): boolean {
    const { rank } = owner;
    if (from.some((port) => port.kind === 'queue' && queueOf(port.peer, rank, port).length === 0)) return false;
    const keyOf = ({ kind, offset }: Port) => `${rank} ${kind} ${offset} ${length}`;
    const placeOf = (memory: Memory, port: Port) =>
      placeIn(memory, pins, port.offset, length * elementBytes(port.dtype));
    const sources = from.map((port) => {
      if (port.kind === 'queue') return queueOf(port.peer, rank, port).shift();
      if (port.kind !== 'input' || length === 0) return stored.get(keyOf(port));
      const typing = { computes: false, from: [port], gives: port };
      return intern(keyOf(port), () => ({
        owner,
        length,
        typing,
        place: placeOf(owner.input, port),
        sources: [],
        level: 0,
      }));
    }) as Value[];
    const combined = () => ({
      owner,
      length,
      typing: { computes, from, gives: to[0] },
      sources,
      level: 1 + Math.max(...sources.map(({ level }) => level)),
    });
    const value =
      length === 0
        ? undefined
        : computes
          ? intern(`${to[0].holds} ${to[0].dtype} ${sources.map(({ id }) => id)}`, combined)
          : sources[0];
    for (const port of to) {
      if (port.kind === 'queue') queueOf(rank, port.peer, port).push(value);
      else stored.set(keyOf(port), value);
      if (port.kind === 'output') value?.targets.push(placeOf(owner.output, port));
    }
    return true;
  }

  const cursors = parts.map(({ program }) => program.lanes.map(() => 0));
  for (let moved = true; moved; ) {
    moved = false;
    parts.forEach((part, index) => {
      const [at, { lanes }] = [cursors[index], part.program];
      lanes.forEach(({ steps, follows }, lane) => {
        if (follows >= 0 && at[follows] < lanes[follows].steps.length) return;
        for (; at[lane] < steps.length && execute(part, steps[at[lane]]); at[lane]++) moved = true;
      });
    });
  }
  if (
    parts.some(({ program }, index) => program.lanes.some(({ steps }, lane) => cursors[index][lane] < steps.length))
  ) {
    throw new CclError('PROTOCOL', "the ranks' plans do not fit together");
  }
  return [...values.values()];
}

/** The values that read an input which another value overwrites, as those of a scan or an all-to-all in place do. */
export function endangeredAmong(values: readonly Value[]): Set<Value> {
  const pointerOf = (place: Place | undefined) => (place && 'pointer' in place ? place.pointer : undefined);
  const writers = new Map<bigint | undefined, Value>();
  for (const value of values) {
    for (const pointer of value.targets.map(pointerOf))
      if (pointer !== undefined && pointer !== pointerOf(value.place)) writers.set(pointer, value);
  }
  const isOverwritten = (source: Value, reader: Value) => (writers.get(pointerOf(source.place)) ?? reader) !== reader;
  return new Set(values.filter((value) => [value, ...value.sources].some((source) => isOverwritten(source, value))));
}
