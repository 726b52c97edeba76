import type { Bound } from '../backend/endpoint.js';
import type { MessageBody, Parcel } from '../backend/message.js';
import { fingerprintOf } from '../call/descriptor.js';
import { bytesIn, isOnHost, type View, viewOf } from '../call/view.js';
import { viewAs } from '../data/dtype.js';
import { CclError } from '../errors.js';
import { blockTable, WHOLE } from '../plan/blocks.js';
import { input, output, peer, step } from '../plan/build.js';
import { TRANSFER_CHANNEL } from '../plan/plan.js';
import { cached } from './cached.js';
import { type Deferred, deferred } from './call-promise.js';
import type { Group } from './group.js';

/** Data up to this size may travel inside a message. More goes through a plan, with no copy held on the way. */
const INLINE_BYTES = 16 * 1024;

/** Host memory up to this size is copied sooner than a plan for it could be bound. */
const DIRECT_COPY_BYTES = 256 * 1024;

/** It returns undefined if the copy is done already. */
export type Copy = () => Promise<void> | undefined;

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
 * Moves one buffer from one rank to another, for sends and windows alike. The receiver accepts the offer as it starts
 * its plan, and the sender starts on that, so both ends start a pair's transfers in the same order.
 */
export class Parcels {
  private nextId = 0;
  private readonly bound = new Map<string, Bound>();
  private readonly offered = new Map<number, { view: View; taken: Deferred }>();

  constructor(private readonly group: Group) {
    group.on('accept', (from, { id }) => {
      const { view, taken } = this.takeOffer(id);
      taken.resolve(this.move('send', from, id, view, view));
    });
  }

  /** Resolves once `view` is no longer needed. Returns undefined if that is at once, because it went `inline`. */
  ship(to: number, view: View, inline: boolean, wrap: (parcel: Parcel) => MessageBody): Promise<void> | undefined {
    const data = inline ? bytesIn(view).slice() : undefined;
    const parcel = { id: this.nextId++, dtype: view.dtype, count: view.length, data };
    if (inline) {
      this.group.post(to, wrap(parcel));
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
    group.post(from, { type: 'accept', id });
    return this.move('receive', from, id, view, view);
  }

  /** Writes bytes that came in a message. */
  fill(view: View, bytes: Uint8Array): Promise<void> | undefined {
    if (this.isWritable(view)) return void bytesIn(view).set(bytes);
    return this.copy(viewOf('data', viewAs(view.dtype, new Uint8Array(bytes)), view.dtype), view);
  }

  /** Copies within this rank. */
  copy(from: View, to: View): Promise<void> | undefined {
    return this.copier(from, to)();
  }

  /** A copy that can be made any number of times. */
  copier(from: View, to: View): Copy {
    if (from.length === 0) return () => undefined;
    if (!isOnHost(from) || from.memory.byteLength > DIRECT_COPY_BYTES || !this.isWritable(to))
      return () => this.move('copy', this.group.rank, 0, from, to);
    const [source, target] = [bytesIn(from), bytesIn(to)];
    return () => void target.set(source);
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

  private move(
    kind: 'send' | 'receive' | 'copy',
    other: number,
    id: number,
    from: View,
    to: View,
  ): Promise<void> | undefined {
    const { group } = this;
    const { dtype, length } = from;
    const yields = kind === 'receive' && this.offered.size > 0;
    const bound = cached(this.bound, `${kind} ${other} ${dtype} ${length} ${yields}`, () => {
      const queue = peer(other, 'input', TRANSFER_CHANNEL);
      const only = step(WHOLE, [kind === 'receive' ? queue : input()], [kind === 'send' ? queue : output()]);
      return group.endpoint.bind({
        plan: { rounds: 1, lanes: [{ steps: [only] }] },
        blocks: blockTable(length),
        dtype,
        outputDtype: dtype,
        route: group.route,
        stream: group.stream(2 * other + (kind === 'receive' ? 2 : 1)),
        together: false,
        yields,
        fingerprint: fingerprintOf({ call: 'send', dtype, count: length }),
      });
    });
    return group.execute(bound(from.memory, to.memory), id);
  }
}
