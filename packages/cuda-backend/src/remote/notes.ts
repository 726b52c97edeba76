// What processes tell each other of a queue's data. A note offers a piece, and a credit says that it has been read.

import type { Place } from '@ccl/tcp-backend/internal';

const HANDLE_BYTES = 64;
const REF_BYTES = 8 + HANDLE_BYTES;
const AT = {
  fingerprint: 0,
  bytes: 8,
  call: 16,
  isProvisional: 20,
  address: 24,
  key: 32,
  memory: 40,
  event: 40 + REF_BYTES,
};

export const NOTE_BYTES = AT.event + REF_BYTES;
export const CREDIT_BYTES = REF_BYTES;

/** An allocation or an event, as another process can open it. Its owner never uses an `id` twice. */
export interface Ref {
  readonly id: number;
  readonly handle: Uint8Array;
}

/** The call that a piece is part of. */
export interface Label {
  readonly call: number;
  readonly fingerprint: bigint;
}

/** Where a reader finds a piece. With neither part, the piece is empty or follows its note on the host link. */
export interface Whereabouts {
  /** It lies at `offset` in `memory` once `event` has happened. */
  readonly mapped?: { readonly memory: Ref; readonly offset: number; readonly event: Ref };
  readonly registered?: Place;
}

export interface Note extends Whereabouts {
  readonly label: Label;
  readonly bytes: number;
  /** Whether the piece counts only once its writer has vouched for it. */
  readonly isProvisional: boolean;
}

/** Zeroed bytes from Node's pool, which are far cheaper than a buffer of their own. */
export const roomFor = (bytes: number): Buffer => Buffer.allocUnsafe(bytes).fill(0);

export function encodeRef({ id, handle }: Ref, into: Buffer = roomFor(REF_BYTES), at = 0): Buffer {
  into.set(handle, into.writeDoubleLE(id, at));
  return into;
}

export const decodeRef = (bytes: Buffer, at = 0): Ref => ({
  id: bytes.readDoubleLE(at),
  handle: bytes.subarray(at + 8, at + REF_BYTES),
});

export function encodeNote({ label: { call, fingerprint }, bytes, isProvisional, mapped, registered }: Note): Buffer {
  const note = roomFor(NOTE_BYTES);
  note.writeBigUInt64LE(fingerprint, AT.fingerprint);
  note.writeDoubleLE(bytes, AT.bytes);
  note.writeUInt32LE(call, AT.call);
  note.writeUInt8(Number(isProvisional), AT.isProvisional);
  note.writeDoubleLE(mapped?.offset ?? registered?.address ?? 0, AT.address);
  note.writeUInt32LE(registered?.key ?? 0, AT.key);
  if (mapped) encodeRef(mapped.event, encodeRef(mapped.memory, note, AT.memory), AT.event);
  return note;
}

/** The reader knows by its link which of the whereabouts is meant. */
export function decodeNote(note: Buffer): Required<Note> {
  const address = note.readDoubleLE(AT.address);
  return {
    label: { call: note.readUInt32LE(AT.call), fingerprint: note.readBigUInt64LE(AT.fingerprint) },
    bytes: note.readDoubleLE(AT.bytes),
    isProvisional: note.readUInt8(AT.isProvisional) !== 0,
    mapped: { memory: decodeRef(note, AT.memory), offset: address, event: decodeRef(note, AT.event) },
    registered: { address, key: note.readUInt32LE(AT.key) },
  };
}
