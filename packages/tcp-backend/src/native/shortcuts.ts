import type { Socket } from 'node:net';
import { getSystemErrorName } from 'node:util';
import type { Shortcut } from '../connection.js';
import type { Addon, NativeMailbox } from './addon.js';

/** A socket's descriptor. Node has no public way to it. */
export function descriptorOf(socket: Socket): number {
  const fd = (socket as unknown as { _handle: { fd: number } | null })._handle?.fd;
  if (fd === undefined) throw new Error('a connection was closed');
  return fd;
}

/** What is read lies here only until it has been copied. */
const room = Buffer.allocUnsafeSlow(64 * 1024);

function copyOf(length: number): Uint8Array | undefined {
  if (length <= 0) return undefined;
  const copy = Buffer.allocUnsafe(length);
  room.copy(copy, 0, 0, length);
  return copy;
}

/** Reads and writes a socket with plain system calls, whenever its stream holds nothing that they would overtake. */
export class SocketShortcut implements Shortcut {
  private readonly fd: number;

  constructor(
    private readonly addon: Addon,
    private readonly socket: Socket,
  ) {
    this.fd = descriptorOf(socket);
  }

  send(bytes: Uint8Array): number {
    return this.socket.writableLength > 0 ? 0 : this.reporting(this.addon.send(this.fd, bytes));
  }

  poll(): Uint8Array | undefined {
    const { socket } = this;
    if (socket.destroyed || socket.readableLength > 0) return undefined;
    return copyOf(this.reporting(this.addon.receive(this.fd, room)));
  }

  /** The kernel tells of an error only once. */
  private reporting(outcome: number): number {
    if (outcome >= 0) return outcome;
    const code = getSystemErrorName(outcome);
    this.socket.emit('error', Object.assign(new Error(code), { code }));
    return 0;
  }
}

/** Passes bytes through shared memory while their reader is polling. */
export class MailboxShortcut implements Shortcut {
  private isOpen = false;

  constructor(private readonly mailbox: NativeMailbox) {}

  send(bytes: Uint8Array): number {
    return this.mailbox.put(bytes) ? bytes.length : 0;
  }

  poll(): Uint8Array | undefined {
    if (!this.isOpen) this.mailbox.setOpen(true);
    this.isOpen = true;
    return copyOf(this.mailbox.take(room));
  }

  before(socketBytes: number): Uint8Array | undefined {
    const earlier = copyOf(this.mailbox.take(room));
    this.mailbox.countReadFromSocket(socketBytes);
    return earlier;
  }

  rest(): Uint8Array | undefined {
    if (!this.isOpen) return undefined;
    this.isOpen = false;
    this.mailbox.setOpen(false);
    return copyOf(this.mailbox.take(room));
  }

  close(): void {
    this.mailbox.close();
  }
}
