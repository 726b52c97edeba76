import type { Socket } from 'node:net';
import { CclError } from '@ccl/core';
import { type Fault, type Listener, type Message, reasonText } from '@ccl/core/backend';
import { decodeMessage, encodeFrame, encodeMessage, FrameDecoder } from '@ccl/wire';

const MAX_MESSAGE_BYTES = 1 << 20;
/** After this much silence the kernel starts to probe, once a second, ten times. A busy process's kernel still answers. */
const KEEP_ALIVE_MS = 10_000;
/** How long closing waits for a peer to close its side. */
const LINGER_MS = 500;

/** Carries core's messages, on one connection to each peer. The end of a connection is how a death shows. */
export class Control {
  constructor(private readonly sockets: ReadonlyMap<number, Socket>) {}

  listen(listener: Listener): void {
    for (const [peer, socket] of this.sockets) {
      let fault: Fault = { code: 'PEER_LOST', message: 'its process has ended' };
      const decoder = new FrameDecoder((frame) => listener.message(peer, decodeMessage(frame)), {
        maxBytes: MAX_MESSAGE_BYTES,
      });
      socket.on('data', (chunk) => {
        try {
          decoder.push(chunk);
        } catch (error) {
          if (!(error instanceof CclError)) throw error;
          fault = { code: 'PROTOCOL', message: error.message };
          socket.destroy();
        }
      });
      socket.on('error', (error: NodeJS.ErrnoException) => {
        if (error.code !== 'ECONNRESET' && error.code !== 'EPIPE') {
          fault = { code: 'PEER_LOST', message: `its host does not answer (${reasonText(error)})` };
        }
      });
      if (socket.closed) setImmediate(() => listener.lost(peer, fault));
      else socket.on('close', () => listener.lost(peer, fault));
      // A pending call's timer keeps the process alive. An idle communicator does not.
      socket.setKeepAlive(true, KEEP_ALIVE_MS).resume().unref();
    }
  }

  post(to: number, message: Message): void {
    const socket = this.sockets.get(to);
    if (socket?.writable) socket.write(encodeFrame(encodeMessage(message)));
  }

  /** Half-closes and reads to the end, since closing a socket with unread input loses what it has yet to send. */
  async close(): Promise<void> {
    const open = [...this.sockets.values()].filter((socket) => !socket.closed);
    const timer = setTimeout(() => {
      for (const socket of open) socket.destroy();
    }, LINGER_MS);
    await Promise.all(open.map((socket) => new Promise((closed) => socket.once('close', closed).end())));
    clearTimeout(timer);
  }
}
