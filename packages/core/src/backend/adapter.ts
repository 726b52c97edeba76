// Core has one way to run a plan and one way to send an envelope. This gives both to an endpoint that has only the
// members that every endpoint must have.

import { type Device } from '../data/buffer.js';
import { type Endpoint, type CompilingEndpoint, type Compiled, type Task } from './endpoint.js';
import { type Routine, type Work, type Bound, type Start } from '../plan/work.js';
import { type EnvelopeLink, type Envelope, type Excerpt } from './envelope.js';
import { realTimeMs } from '../runtime.js';
import { type Message } from './message.js';
import { readBytes } from '../data/span.js';
import { type Memory } from '../data/memory.js';
import { cached } from '../cached.js';
import { Fingerprint } from './fingerprint.js';
import { dtypeCode } from '../data/dtype.js';

export type AnyEndpoint<D extends Device = Device> = Endpoint<D> | CompilingEndpoint<D>;

/** The optional parts of an endpoint, all present. */
export interface Adapted {
  compile(routine: Routine): Compiled;
  now(): number;
  readonly envelopes: EnvelopeLink;
}

const POSTED_PAYLOAD_BYTES = 16 * 1024;

/** The counts of a collective tend to come again. Those of transfers and V calls either repeat soon or not at all. */
const KEPT_BINDINGS = { together: 256, apart: 16 };

export function adapt(endpoint: AnyEndpoint): Adapted {
  return {
    compile: 'bind' in endpoint ? (routine) => bindingEachTask(endpoint, routine) : endpoint.compile.bind(endpoint),
    now: endpoint.now?.bind(endpoint) ?? realTimeMs,
    envelopes: endpoint.envelopes ?? {
      mostPayloadBytes: POSTED_PAYLOAD_BYTES,
      listen() {},
      send: (to, context, envelope, payload) => endpoint.post(to, messageOf(context, envelope, payload)),
    },
  };
}

/** An envelope as a message that owns its data. */
export function messageOf(context: number, envelope: Envelope, payload: Excerpt | undefined): Message {
  if (!payload) return { context, ...envelope };
  const { span, byteOffset, byteLength } = payload;
  const data = byteLength > 0 ? readBytes(span, byteOffset, byteLength).slice() : new Uint8Array(0);
  return { context, ...envelope, data } as Message;
}

interface Binding {
  readonly work: Work;
  readonly bound: Bound;
  /** By input. A backend may keep something for each pair of buffers, such as a CUDA graph. */
  readonly starts: WeakMap<Memory, { readonly output: Memory; readonly start: Start }>;
}

function bindingEachTask(endpoint: Endpoint, { plan, pattern, route, stream, together }: Routine): Compiled {
  const bindings = new Map<number, Binding>();
  return (task) => {
    const { input, output, op, blocks, yields } = task;
    const [dtype, outputDtype, fingerprint] = [input.dtype, output.dtype, task.fingerprint.toBigInt()];
    const work = { plan, pattern, route, stream, together, blocks, dtype, outputDtype, op, yields, fingerprint };
    const key = keyOf(task);
    const known = bindings.get(key);
    if (known && !isSame(known.work, work)) bindings.delete(key);
    const bind = () => ({ work, bound: endpoint.bind(work), starts: new WeakMap() });
    const { bound, starts } = cached(bindings, key, bind, KEPT_BINDINGS[together ? 'together' : 'apart']);
    const last = starts.get(input.memory);
    if (last?.output === output.memory) return last.start;
    const start = bound(input.memory, output.memory);
    starts.set(input.memory, { output: output.memory, start });
    return start;
  };
}

function keyOf({ fingerprint, blocks, output, yields }: Task): number {
  const key = new Fingerprint().add(fingerprint).addWord(2 * dtypeCode(output.dtype) + Number(yields));
  for (const { offset, length } of blocks) key.addWord(offset | 0).addWord(length | 0);
  return key.low;
}

const isSame = (a: Work, b: Work) =>
  a.fingerprint === b.fingerprint &&
  a.dtype === b.dtype &&
  a.outputDtype === b.outputDtype &&
  a.yields === b.yields &&
  a.blocks.every(({ offset, length }, index) => offset === b.blocks[index].offset && length === b.blocks[index].length);
