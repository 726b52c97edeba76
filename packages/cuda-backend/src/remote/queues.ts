// One run's ends of the queues between processes. A writer offers each piece by a note on the host link, and keeps it
// until the reader's credit. Over IPC neither waits for its GPU first: each names an event that it has just recorded,
// and the other's stream waits for that.

import type { Communicator } from '@ccl/core';
import { LEAST_QUEUE_DEPTH } from '@ccl/core/backend';
import { Fifo } from '@ccl/core/internal';
import type { Flight } from '../gpu/flight.js';
import type { Loan } from '../gpu/gpu.js';
import type { Track } from '../gpu/track.js';
import type { SharedEvent } from './exports.js';
import type { Fabric } from './fabric.js';
import {
  CREDIT_BYTES,
  decodeNote,
  decodeRef,
  encodeNote,
  encodeRef,
  type Label,
  NOTE_BYTES,
  type Note,
  roomFor,
} from './notes.js';
import type { Sharing } from './sharing.js';
import type { Lease, Pool, Stock } from './stock.js';
import { Stopped } from './stopped.js';

const NOTHING = new Uint8Array(0);

/** How two processes move data: in each other's device memory, by RDMA, or through the host link. */
export type Link = 'ipc' | 'rdma' | 'staged';

/** A queue has a tag for each of these, for each run that is on it. */
export const MESSAGES = { note: 0, data: 1, credit: 2, vouch: 3 };

/** One run's use of one queue. */
export interface Line {
  /** Its start-up rank. */
  readonly peer: number;
  /** Its rank in the host link. */
  readonly member: number;
  readonly link: Link;
  /** The first of its tags. */
  readonly tag: number;
}

/** What the queues of one lane work with. */
export interface Bench {
  readonly host: Communicator;
  readonly sharing: Sharing;
  readonly fabric: Fabric | undefined;
  readonly pinned: Pool<Loan>;
  readonly label: Label;
  readonly flight: Flight;
  readonly track: Track;
  readonly stock: Stock;
  /** Fails the run if something that nobody is waiting for yet rejects. */
  watch(promise: Promise<unknown>): void;
}

/** A piece as its writer has it. */
export interface Offer {
  readonly note: Note;
  /** Set if the piece follows its note on the host link. */
  readonly data?: Uint8Array | undefined;
  /** Each is called once the piece has been read. */
  readonly holds: readonly (() => void)[];
}

export class Outbox {
  private readonly unread = new Fifo<{ readonly credit: Promise<Buffer | undefined>; readonly offer: Offer }>();
  /** Set once a note has had to wait for the GPU, and so later ones for it. */
  private queued: Promise<unknown> | undefined;

  constructor(
    readonly line: Line,
    private readonly bench: Bench,
  ) {}

  /** Takes back all but the latest few pieces. What is put on the track from now on comes after they were read. */
  async reclaim(kept = LEAST_QUEUE_DEPTH - 1): Promise<void> {
    const { sharing, track, flight } = this.bench;
    for (let oldest = this.unread.first; oldest && this.unread.length > kept; oldest = this.unread.first) {
      const credit = await oldest.credit;
      track.check();
      if (credit) track.waitForPeer(sharing.imports.open(this.line.peer, 'event', decodeRef(credit), flight));
      for (const letGo of oldest.offer.holds) letGo();
      this.unread.shift();
    }
    if (kept === 0) await this.queued;
  }

  /** `ready` is set if the piece is there only once that resolves. */
  offer(offer: Offer, ready?: Promise<void>): void {
    const send = () => this.send(offer);
    const due = ready && this.queued ? Promise.all([ready, this.queued]) : (ready ?? this.queued);
    const credit = due ? due.then(send) : send();
    // Reactions run in order, so this one comes after the note has gone.
    this.queued = due?.then(() => {});
    this.bench.watch(Promise.all([credit, this.queued]));
    if (offer.note.bytes > 0) this.unread.push({ credit, offer });
  }

  vouch(): void {
    const { member, tag } = this.line;
    this.bench.watch(this.bench.host.send(NOTHING, { to: member, tag: tag + MESSAGES.vouch }));
  }

  /** Gives the credit, if that names an event. */
  private async send({ note, data }: Offer): Promise<Buffer | undefined> {
    const { member, link, tag } = this.line;
    const credit = link === 'ipc' ? roomFor(CREDIT_BYTES) : undefined;
    const sequel = data
      ? { send: data, to: member, tag: tag + MESSAGES.data }
      : { recv: credit ?? NOTHING, from: member, tag: tag + MESSAGES.credit };
    const announcement = { send: encodeNote(note), to: member, tag: tag + MESSAGES.note };
    await this.bench.host.batch(note.bytes > 0 ? [announcement, sequel] : [announcement]);
    return credit;
  }
}

/** What is left of a piece, as its reader has it. */
export interface Piece {
  readonly isProvisional: boolean;
  pointer: bigint;
  bytes: number;
  /** What a kernel must wait for before it reads a piece in place. */
  readonly event?: bigint;
  /** Gives up the room in which a piece has landed. */
  readonly letGo?: () => void;
}

export class Inbox {
  /** The piece that is being read. */
  piece: Piece | undefined;
  /** For each credit that the writer may be yet to see, what lets its event be recorded again. */
  private readonly credits = new Fifo<(() => void)[]>();

  constructor(
    readonly line: Line,
    private readonly bench: Bench,
  ) {}

  /** Waits for a piece, unless some is left of one. It is to be all that is `due`, or whole tiles of it. */
  async fill(due: number, tileBytes: number): Promise<void> {
    if (this.piece) return;
    const { host, label, track } = this.bench;
    const { peer, member, link, tag } = this.line;
    const encoded = roomFor(NOTE_BYTES);
    await host.recv(encoded, { from: member, tag: tag + MESSAGES.note });
    track.check();
    const note = decodeNote(encoded);
    const { bytes, isProvisional } = note;
    const { call, fingerprint } = note.label;
    if (call !== label.call || fingerprint !== label.fingerprint)
      throw new Stopped({ code: 'MISMATCH', message: 'a tile belongs to another call', peer, call });
    if (bytes !== due && !(bytes > 0 && bytes < due && bytes % tileBytes === 0))
      throw new Stopped({ code: 'PROTOCOL', message: 'a tile has the wrong length for its call', peer });
    if (bytes === 0) this.piece = { isProvisional, pointer: 0n, bytes };
    else this.piece = link === 'ipc' ? this.map(note) : await this.fetch(note);
  }

  /** Tells the writer of a piece that is read in place that it may have it back after `event`. */
  credit(event: Lease<SharedEvent>): void {
    const { exported } = event.item;
    this.credits.push([event.hold(), this.bench.sharing.exports.mention(exported, this.line.peer)]);
    this.sendCredit(encodeRef(exported));
  }

  async awaitVouch(): Promise<void> {
    const { member, tag } = this.line;
    await this.bench.host.recv(NOTHING, { from: member, tag: tag + MESSAGES.vouch });
    this.forgetCredits(0);
  }

  private map({ mapped: { memory, offset, event }, bytes, isProvisional }: Required<Note>): Piece {
    const { sharing, flight } = this.bench;
    const { peer } = this.line;
    // The writer had room for this piece only after it had seen the older credits.
    this.forgetCredits(LEAST_QUEUE_DEPTH - 1);
    const pointer = sharing.imports.open(peer, 'memory', memory, flight) + BigInt(offset);
    return { isProvisional, pointer, bytes, event: sharing.imports.open(peer, 'event', event, flight) };
  }

  private async fetch({ registered, bytes, isProvisional }: Required<Note>): Promise<Piece> {
    const { host, fabric, pinned, stock } = this.bench;
    const { peer, member, link, tag } = this.line;
    const pieceIn = (room: Lease<Loan>) => ({ isProvisional, pointer: room.item.pointer, bytes, letGo: room.hold() });
    if (fabric && link === 'rdma') {
      const room = stock.take(fabric.slots, bytes);
      const piece = pieceIn(room);
      const fault = await fabric.fetch(peer, registered, room.item, bytes);
      if (fault) throw new Stopped(fault);
      this.sendCredit(NOTHING);
      return piece;
    }
    const room = stock.take(pinned, bytes);
    const piece = pieceIn(room);
    await host.recv((room.item.bytes as Uint8Array).subarray(0, bytes), { from: member, tag: tag + MESSAGES.data });
    return piece;
  }

  private sendCredit(credit: Uint8Array): void {
    const { member, tag } = this.line;
    this.bench.watch(this.bench.host.send(credit, { to: member, tag: tag + MESSAGES.credit }));
  }

  private forgetCredits(kept: number): void {
    while (this.credits.length > kept) for (const letGo of this.credits.shift() ?? []) letGo();
  }
}
