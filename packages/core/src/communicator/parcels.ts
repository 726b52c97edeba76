import type { MessageBody, Parcel } from '../backend/message.js';
import { fingerprintOf } from '../call/descriptor.js';
import { bytesIn, isOnHost, type View, viewOf } from '../call/view.js';
import { viewAs } from '../data/dtype.js';
import { CclError } from '../errors.js';
import { blockTable, WHOLE } from '../plan/blocks.js';
import { input, output, peer, step } from '../plan/build.js';
import { type Step, TRANSFER_CHANNEL } from '../plan/plan.js';
import { type Deferred, deferred } from './call-promise.js';
import type { Group } from './group.js';

/** Data up to this size may travel inside a message. More goes through a plan, with no copy held on the way. */
const INLINE_BYTES = 16 * 1024;

/** Device memory never passes through the host to get into a message. */
export function fitsInline(view: View): boolean {
  return isOnHost(view) && view.memory.byteLength <= INLINE_BYTES;
}

/** Refuses to allocate on another rank's word beyond the backend's limit. */
export function checkLearnedSize(group: Group, bytes: number): void {
  const { maxMessageBytes } = group.endpoint.settings;
  if (bytes > maxMessageBytes) {
    throw new CclError('LIMIT', `it is sent ${bytes} bytes, and maxMessageBytes is ${maxMessageBytes}`);
  }
}

/**
 * Moves one buffer from one rank to another, for sends and windows alike. The receiver starts its plan and then accepts
 * the offer, and the sender starts on that, so both ends start a pair's transfers in the same order.
 */
export class Parcels {
  private nextId = 0;
  private readonly offered = new Map<number, { view: View; taken: Deferred }>();

  constructor(private readonly group: Group) {
    group.on('accept', (from, { id }) => {
      const { view, taken } = this.takeOffer(id);
      const sending = step(WHOLE, [input()], [peer(from, 'input', TRANSFER_CHANNEL)]);
      taken.resolve(this.move(sending, 1 + 2 * from, id, view, view));
    });
  }

  /** Resolves once `view` is no longer needed. Returns undefined if that is at once, because it went `inline`. */
  ship(to: number, view: View, inline: boolean, wrap: (parcel: Parcel) => MessageBody): Promise<void> | undefined {
    const parcel = { id: this.nextId++, dtype: view.dtype, count: view.length };
    if (inline) {
      this.group.post(to, wrap({ ...parcel, data: bytesIn(view).slice() }));
      return undefined;
    }
    const taken = deferred();
    this.offered.set(parcel.id, { view, taken });
    this.group.post(to, wrap(parcel));
    return taken.promise;
  }

  /** Puts a parcel's elements into `view`, which has their dtype and count. */
  unpack(from: number, { id, data }: Parcel, view: View): Promise<void> | undefined {
    const { group } = this;
    if (data) return this.fill(view, data);
    if (from === group.rank) {
      const offer = this.takeOffer(id);
      const copied = this.copy(offer.view, view);
      offer.taken.resolve(copied);
      return copied;
    }
    const receiving = step(WHOLE, [peer(from, 'input', TRANSFER_CHANNEL)], [output()]);
    const received = this.move(receiving, 2 + 2 * from, id, view, view);
    group.post(from, { type: 'accept', id });
    return received;
  }

  /** Writes bytes that came in a message. */
  fill(view: View, bytes: Uint8Array): Promise<void> | undefined {
    if (this.isWritable(view)) return void bytesIn(view).set(bytes);
    return this.copy(viewOf('data', viewAs(view.dtype, new Uint8Array(bytes)), view.dtype), view);
  }

  /** Copies within this rank. */
  copy(from: View, to: View): Promise<void> | undefined {
    if (from.length === 0) return undefined;
    if (fitsInline(from) && this.isWritable(to)) return this.fill(to, bytesIn(from));
    return this.move(step(WHOLE, [input()], [output()]), 1 + 2 * this.group.rank, 0, from, to);
  }

  /** Whether core may write to it without a plan. */
  private isWritable(view: View): boolean {
    return isOnHost(view) && !this.group.endpoint.inspector;
  }

  private takeOffer(id: number): { view: View; taken: Deferred } {
    const offer = this.offered.get(id);
    if (!offer)
      throw new CclError('PROTOCOL', `rank ${this.group.rank} was asked for a transfer that it never offered`);
    this.offered.delete(id);
    return offer;
  }

  private move(only: Step, stream: number, id: number, from: View, to: View): Promise<void> | undefined {
    const { group } = this;
    const { dtype, length } = from;
    const bound = group.endpoint.bind({
      plan: { rounds: 1, lanes: [{ steps: [only] }] },
      blocks: blockTable(length),
      dtype,
      outputDtype: dtype,
      route: group.route,
      stream: group.stream(stream),
      together: false,
      fingerprint: fingerprintOf({ call: 'send', dtype, count: length }),
    });
    return group.execute(bound(from.memory, to.memory), id);
  }
}
