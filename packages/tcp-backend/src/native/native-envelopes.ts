import type { TypedArray } from '@ccl/core';
import type { Deliver, Envelope, EnvelopeLink, Excerpt, LentPayload } from '@ccl/core/backend';
import { type Span, spanOfBytes, writeBytes } from '@ccl/core/internal';
import { controlFrameOf, deliverFrame, type IncomingFrame, MOST_PAYLOAD_BYTES, writeHead } from '@ccl/wire/internal';
import type { NativeEngine } from './addon.js';
import { Real, type Shared, STAGE_BYTES, Word } from './shared.js';

/** Envelopes on the native engine's links. It is also the frame and the payload of the one that is being delivered. */
export class NativeEnvelopes implements EnvelopeLink, IncomingFrame, LentPayload {
  readonly mostPayloadBytes = MOST_PAYLOAD_BYTES;
  readonly head: DataView;
  readonly body = this;
  headBytes = 0;
  bodyBytes = 0;
  private deliver: Deliver = () => {};
  private isTaken = true;
  private isHolding = false;

  constructor(
    private readonly engine: NativeEngine,
    private readonly shared: Shared,
  ) {
    this.head = shared.incomingHead;
  }

  listen(deliver: Deliver): void {
    this.deliver = deliver;
  }

  send(to: number, context: number, envelope: Envelope, payload: Excerpt | undefined): void {
    const { reals, words, outgoingHead, inputStage } = this.shared;
    const headBytes = writeHead(outgoingHead, context, envelope, payload);
    let body: TypedArray | undefined;
    if (headBytes === 0) body = controlFrameOf(context, envelope, payload);
    else if (payload?.span.inHeap) inputStage.load(payload.span);
    else body = payload?.span.memory as TypedArray | undefined;
    words[Word.Peer] = to;
    reals[Real.InputBytes] = body?.byteLength ?? 0;
    words[Word.HeadBytes] = headBytes;
    words[Word.BodyBytes] = (headBytes === 0 ? body : payload)?.byteLength ?? 0;
    reals[Real.ByteOffset] = headBytes > 0 && payload?.byteLength ? payload.byteOffset : 0;
    this.isHolding = words[Word.IsCorked] === 1;
    this.engine.send(body);
  }

  cork(isCorked: boolean): void {
    this.shared.words[Word.IsCorked] = isCorked ? 1 : 0;
    if (!isCorked && this.isHolding) this.engine.flush();
    this.isHolding = false;
  }

  /** Delivers the envelope that the engine has just found. It throws `PROTOCOL` if that is malformed. */
  receive(from: number): void {
    const { words, reals } = this.shared;
    this.headBytes = words[Word.HeadBytes];
    this.bodyBytes = words[Word.BodyBytes];
    this.isTaken = this.bodyBytes <= STAGE_BYTES;
    try {
      deliverFrame(from, this, this.deliver);
    } finally {
      if (!this.isTaken) {
        reals[Real.ByteOffset] = -1;
        this.take(undefined);
      }
    }
  }

  copyTo(target: Span, byteOffset: number): void {
    const { reals, bodyStage } = this.shared;
    const { bodyBytes } = this;
    if (bodyBytes > STAGE_BYTES) {
      reals[Real.ByteOffset] = byteOffset;
      reals[Real.OutputBytes] = target.memory.byteLength;
      this.take(target.memory as TypedArray);
    } else if (target.inHeap && bodyBytes === target.byteLength) bodyStage.store(target);
    else writeBytes(target, byteOffset, bodyStage.bytes.subarray(0, bodyBytes));
  }

  copyOut(): Uint8Array {
    const memory = Buffer.allocUnsafe(this.bodyBytes);
    this.copyTo(spanOfBytes(memory), 0);
    return memory;
  }

  private take(target: TypedArray | undefined): void {
    this.isTaken = true;
    this.engine.take(target);
  }
}
