import type { Socket } from 'node:net';
import { CclError } from '@ccl/core';
import { encodeFrame, FrameDecoder } from '@ccl/wire';

/** The most that a stranger can make a rank hold, and the most that a member of the job sends at start-up. */
const UNPROVEN_BYTES = 4096;
const PROVEN_BYTES = 16 << 20;
const MAX_UNREAD_NOTES = 4;

export type Note = Readonly<Record<string, unknown>>;

/** JSON objects over a socket, for start-up. Once it is detached, the socket can carry other frames. */
export class Channel {
  /** Rejects when the connection ends or breaks the protocol. */
  readonly ended: Promise<never>;
  private readonly limits = { maxBytes: UNPROVEN_BYTES };
  private readonly unread: Note[] = [];
  private deliver: ((note: Note) => void) | undefined;
  private readonly decoder = new FrameDecoder(({ kind, payload, prefix }) => {
    const note: unknown = kind === 'setup' && !prefix && JSON.parse(new TextDecoder().decode(payload));
    if (typeof note !== 'object' || note === null || this.unread.length === MAX_UNREAD_NOTES) {
      throw new CclError('PROTOCOL', 'it does not follow the start-up protocol');
    }
    const { deliver } = this;
    this.deliver = undefined;
    if (deliver) deliver(note as Note);
    else this.unread.push(note as Note);
  }, this.limits);

  constructor(readonly socket: Socket) {
    this.ended = new Promise((_, reject) => {
      socket.on('error', reject).on('close', () => reject(new Error('the connection was closed')));
    });
    this.ended.catch(() => {});
    socket.setNoDelay(true).on('data', this.onData);
  }

  trust(): this {
    this.limits.maxBytes = PROVEN_BYTES;
    return this;
  }

  send(note: Note): void {
    const payload = new TextEncoder().encode(JSON.stringify(note));
    const header = { kind: 'setup', dtype: 'u8', queue: 0, call: 0, fingerprint: 0n, count: payload.length } as const;
    if (this.socket.writable) this.socket.write(encodeFrame({ ...header, payload }));
  }

  /** Sends a last note. The socket closes when the other end has read it, or soon after. */
  finish(note?: Note): void {
    if (note) this.send(note);
    const timer = setTimeout(() => this.socket.destroy(), 1000).unref();
    this.socket.end().unref();
    this.ended.catch(() => clearTimeout(timer));
  }

  /** One caller at a time. */
  receive(): Promise<Note> {
    const note = this.unread.shift();
    if (note) return Promise.resolve(note);
    return new Promise((resolve, reject) => {
      this.deliver = resolve;
      this.ended.catch(reject);
    });
  }

  detach(): Socket {
    return this.socket.off('data', this.onData).pause();
  }

  private readonly onData = (chunk: Uint8Array): void => {
    try {
      this.decoder.push(chunk);
    } catch (error) {
      this.socket.destroy(error as Error);
    }
  };
}
