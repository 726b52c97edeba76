import type { Compiled } from '../backend/endpoint.js';
import { type Excerpt, kept, type Payload } from '../backend/envelope.js';
import { fingerprintFor } from '../backend/fingerprint.js';
import { isOnHost, type View, viewOf } from '../call/view.js';
import { isBlank, isBlankPayload, mixedText } from '../data/blank.js';
import { elementBytes, viewAs } from '../data/dtype.js';
import { readBytes, type Span, writeBytes } from '../data/span.js';
import { CclError } from '../errors.js';
import { arrival, blockTable, NO_BLOCK, part, WHOLE } from '../plan/blocks.js';
import { input, output, peer, step } from '../plan/build.js';
import { type Block, CHANNELS, TRANSFER_CHANNEL } from '../plan/plan.js';
import type { Orderings, Start } from '../plan/work.js';
import type { Basics } from '../progress/context.js';
import type { Group } from '../progress/group.js';
import type { Messenger } from '../progress/messenger.js';
import type { PendingCalls } from '../progress/pending-calls.js';

/**
 * Host memory up to this size is copied sooner in JavaScript than by a plan. An endpoint that compiles starts a plan far
 * sooner, and above 2 KiB the C library's copy can be ten times slower than its own on AMD's cores.
 */
const DIRECT_COPY_BYTES = { binding: 256 * 1024, compiling: 2048 };

/** The ids of offers go round, so that they fit a frame's field. */
const LARGEST_ID = 2 ** 30 - 1;

/** A buffer that has been offered to another rank. */
export interface Offer {
  readonly peer: number | null;
  readonly view: View | undefined;
  readonly orderings: Orderings | undefined;
  /** Called once the buffer is no longer needed. */
  finish(): void;
}

/** Refuses to allocate on another rank's word beyond the backend's limit. */
export function checkLearnedSize({ endpoint }: Pick<Group, 'endpoint'>, bytes: number): void {
  const { maxMessageBytes } = endpoint.settings;
  if (bytes > maxMessageBytes) {
    throw new CclError('LIMIT', `it is sent ${bytes} bytes, and maxMessageBytes is ${maxMessageBytes}`);
  }
}

export const wholeOf = (span: Span): Excerpt => ({ span, byteOffset: 0, byteLength: span.byteLength });

export function excerptOf(span: Span, { offset, length }: Block): Excerpt {
  const bytes = elementBytes(span.dtype);
  return { span, byteOffset: offset * bytes, byteLength: length * bytes };
}

const KINDS = ['send', 'receive', 'copy'] as const;

type Kind = (typeof KINDS)[number];

const NOTHING_COPIED = blockTable(0, [NO_BLOCK]);

const wholeBlockOf = ({ length }: View): Block => ({ offset: 0, length });

/**
 * Moves one buffer from one rank to another, for sends, V calls and windows alike. A small one rides in its envelope.
 * Any other is offered: the receiver accepts as it starts its plan, and the sender starts on that, so both ends start a
 * pair's transfers in the same order. A method returns undefined if its work is done already. Core itself never touches
 * the buffer of a call that has `orderings`, since the caller's stream may still be using it.
 */
export class Mover {
  private readonly group: Group;
  private readonly messenger: Messenger;
  private readonly calls: PendingCalls;
  private readonly directCopyBytes: number;
  private lastId = 0;
  private readonly offers = new Map<number, Offer>();
  private readonly routines = new Map<number, Compiled>();

  constructor({ group, messenger, calls }: Basics) {
    [this.group, this.messenger, this.calls] = [group, messenger, calls];
    this.directCopyBytes = DIRECT_COPY_BYTES['bind' in group.endpoint ? 'binding' : 'compiling'];
    messenger.on('accept', (from, { id }) => {
      const offer = this.takeOffer(id, from);
      const view = offer.view as View;
      finishAfter(this.move('send', from, id, view, view, offer.orderings), offer);
    });
  }

  /** Whether this much of a buffer may ride in an envelope. Device memory never passes through the host for that. */
  fitsEnvelope(view: View, orderings: Orderings | undefined, bytes = view.byteLength): boolean {
    return (
      bytes <= this.group.adapted.envelopes.mostPayloadBytes && (isOnHost(view) || isBlank(view.memory)) && !orderings
    );
  }

  /** Gives the id for an envelope. With an offer, the receiver's acceptance then starts the plan. */
  identify(offer?: Offer): number {
    if (!offer) return 0;
    do this.lastId = (this.lastId + 1) & LARGEST_ID;
    while (this.offers.has(this.lastId));
    this.offers.set(this.lastId, offer);
    return this.lastId;
  }

  /** Puts the elements of an envelope into `view`, which has their dtype and count. */
  take(
    from: number,
    id: number,
    payload: Payload | undefined,
    view: View,
    orderings?: Orderings,
  ): Promise<void> | undefined {
    if (payload) return this.fill(view, 0, view.length, payload, orderings);
    if (from === this.group.rank) {
      const offer = this.takeOffer(id, from);
      this.checkAlike(view, isBlank((offer.view as View).memory));
      const both = (orderings ?? offer.orderings) && [orderings?.[0], offer.orderings?.[0]];
      const copied = this.copy(offer.view as View, view, both);
      finishAfter(copied, offer);
      return copied;
    }
    this.messenger.send(from, { type: 'accept', id });
    return this.move('receive', from, id, view, view, orderings);
  }

  /** Writes a payload of `length` elements into `view`, from element `offset`. */
  fill(
    view: View,
    offset: number,
    length: number,
    payload: Payload,
    orderings: Orderings | undefined,
  ): Promise<void> | undefined {
    if (length === 0) return undefined;
    this.group.checkAttached(view);
    if (orderings || !this.isWritable(view)) {
      this.checkAlike(view, isBlankPayload(payload));
      const source = viewAs(view.dtype, new Uint8Array(kept(payload) as Uint8Array));
      return this.copy(viewOf('data', source, view.dtype), view, orderings, undefined, { offset, length });
    }
    const byteOffset = offset * elementBytes(view.dtype);
    if (ArrayBuffer.isView(payload)) writeBytes(view, byteOffset, payload);
    else payload.copyTo(view, byteOffset);
    return undefined;
  }

  /** Copies within this rank. A block that is left out is the whole buffer. */
  copy(
    from: View,
    to: View,
    orderings: Orderings | undefined,
    source = wholeBlockOf(from),
    target = wholeBlockOf(to),
  ): Promise<void> | undefined {
    const { byteOffset, byteLength } = excerptOf(from, source);
    if (byteLength === 0) return undefined;
    this.group.checkAttached(from);
    this.group.checkAttached(to);
    if (orderings || !isOnHost(from) || byteLength > this.directCopyBytes || !this.isWritable(to))
      return this.move('copy', this.group.rank, 0, from, to, orderings, blockTable(source.length, [source], [target]));
    writeBytes(to, target.offset * elementBytes(to.dtype), readBytes(from, byteOffset, byteLength));
    return undefined;
  }

  /** Moves a room of core's own on one of the collectives' channels, which no plan may be using meanwhile. */
  relay(kind: 'send' | 'receive', other: number, channel: number, call: number, view: View): Promise<void> | undefined {
    return this.calls.execute(this.startOf(kind, other, channel, true, view, view, blockTable(view.length)), call);
  }

  /** Refuses the buffer of another device, for a call that would otherwise find out only once it has begun. */
  checkOwn(view: View): void {
    if (!isOnHost(view)) this.startOf('copy', this.group.rank, TRANSFER_CHANNEL, false, view, view, NOTHING_COPIED);
  }

  private checkAlike(view: View, isSourceBlank: boolean): void {
    const { group } = this;
    if (view.length === 0 || isBlank(view.memory) === isSourceBlank) return;
    const ends = [`rank ${group.rank}`, 'its sender'] as const;
    throw group.error('MISMATCH', isSourceBlank ? mixedText(ends[1], ends[0]) : mixedText(...ends), [group.rank]);
  }

  /** Whether core may write to it without a plan. */
  private isWritable(view: View): boolean {
    return isOnHost(view) && !this.group.inspector;
  }

  private takeOffer(id: number, peer: number): Offer {
    const offer = this.offers.get(id);
    if (offer?.peer !== peer)
      throw new CclError('PROTOCOL', `rank ${this.group.rank} was asked for a transfer that it never offered`);
    this.offers.delete(id);
    return offer;
  }

  private move(
    kind: Kind,
    other: number,
    id: number,
    from: View,
    to: View,
    orderings: Orderings | undefined,
    blocks = blockTable(from.length),
  ) {
    const yields = kind === 'receive' && this.offers.size > 0;
    return this.calls.execute(this.startOf(kind, other, TRANSFER_CHANNEL, yields, from, to, blocks), id, orderings);
  }

  private startOf(
    kind: Kind,
    other: number,
    channel: number,
    yields: boolean,
    from: View,
    to: View,
    blocks: Block[],
  ): Start {
    const key = KINDS.length * (other * CHANNELS + channel) + KINDS.indexOf(kind);
    const compiled = this.routines.get(key) ?? this.compile(key, kind, other, channel);
    const { dtype } = from;
    const fingerprint = fingerprintFor({ call: 'send', dtype, count: blocks[WHOLE].length });
    return compiled({ dtype, outputDtype: dtype, op: undefined, yields, blocks, fingerprint })(from, to);
  }

  private compile(key: number, kind: Kind, other: number, channel: number): Compiled {
    const { group } = this;
    const queue = [peer(other, 'input', channel)];
    const [from, to] = {
      send: [[input()], queue],
      receive: [queue, [output()]],
      copy: [[input(part(0))], [output(arrival(0))]],
    }[kind];
    const stream = group.stream(2 * ((TRANSFER_CHANNEL - channel) * group.size + other) + (kind === 'receive' ? 2 : 1));
    const plan = { rounds: 1, lanes: [{ steps: [step(WHOLE, from, to)] }] };
    const compiled = group.adapted.compile({ plan, route: group.route, stream, together: false });
    this.routines.set(key, compiled);
    return compiled;
  }
}

export function finishAfter(work: Promise<void> | undefined, waiter: Pick<Offer, 'finish'>): void {
  if (work) work.then(() => waiter.finish());
  else waiter.finish();
}
