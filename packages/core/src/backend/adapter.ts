// Core has one way to run a plan and one way to send an envelope. This gives both to an endpoint that has only the
// members that every endpoint must have.

import { cached } from '../cached.js';
import { blankPayload, isBlank } from '../data/blank.js';
import type { Device } from '../data/buffer.js';
import { dtypeCode } from '../data/dtype.js';
import type { Memory } from '../data/memory.js';
import { readBytes } from '../data/span.js';
import type { Bound, Routine, Start, Work } from '../plan/work.js';
import { runningTimeMs } from './clock.js';
import type { Compiled, CompilingEndpoint, Endpoint, Shape, Shaped } from './endpoint.js';
import type { Envelope, EnvelopeLink, Excerpt } from './envelope.js';
import { Fingerprint } from './fingerprint.js';
import type { Message } from './message.js';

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
    compile: 'bind' in endpoint ? (routine) => bindingEachShape(endpoint, routine) : endpoint.compile.bind(endpoint),
    now: endpoint.now?.bind(endpoint) ?? runningTimeMs,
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
  if (isBlank(span.memory)) return { context, ...envelope, data: blankPayload(byteLength) } as Message;
  const data = byteLength > 0 ? readBytes(span, byteOffset, byteLength).slice() : new Uint8Array(0);
  return { context, ...envelope, data } as Message;
}

function bindingEachShape(endpoint: Endpoint, { plan, pattern, route, stream, together }: Routine): Compiled {
  const bindings = new Map<number, { readonly work: Work; readonly shaped: Shaped }>();
  return (shape) => {
    const { dtype, outputDtype, op, blocks, yields } = shape;
    const fingerprint = shape.fingerprint.toBigInt();
    const work = { plan, pattern, route, stream, together, blocks, dtype, outputDtype, op, yields, fingerprint };
    const key = keyOf(shape);
    const known = bindings.get(key);
    if (known && !isSame(known.work, work)) bindings.delete(key);
    const bind = () => ({ work, shaped: keepingStarts(endpoint.bind(work)) });
    return cached(bindings, key, bind, KEPT_BINDINGS[together ? 'together' : 'apart']).shaped;
  };
}

/** A backend may keep something for each pair of buffers, such as a CUDA graph, so it is given each pair once. */
function keepingStarts(bound: Bound): Shaped {
  const byInput = new WeakMap<Memory, { readonly output: Memory; readonly start: Start }>();
  return ({ memory: input }, { memory: output }) => {
    const last = byInput.get(input);
    if (last?.output === output) return last.start;
    const start = bound(input, output);
    byInput.set(input, { output, start });
    return start;
  };
}

function keyOf({ fingerprint, blocks, outputDtype, yields }: Shape): number {
  const key = new Fingerprint().add(fingerprint).addWord(2 * dtypeCode(outputDtype) + (yields ? 1 : 0));
  for (const { offset, length } of blocks) key.addWord(offset | 0).addWord(length | 0);
  return key.low;
}

const isSame = (a: Work, b: Work) =>
  a.fingerprint === b.fingerprint &&
  a.outputDtype === b.outputDtype &&
  a.yields === b.yields &&
  a.blocks.every(({ offset, length }, index) => offset === b.blocks[index].offset && length === b.blocks[index].length);
