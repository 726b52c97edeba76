import { once } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { FrameDecoder } from '@ccl/wire';
import { onTestFinished } from 'vitest';

/**
 * Routes the connections that this process makes through a relay on loopback, until the test ends. Each entry of the
 * result is one direction of one connection: its `bytes()`, its `frames()`, and the sockets that it passes between.
 */
export async function tapConnections() {
  const { connect } = net;
  const streams = [];
  const targets = new Map();
  const relay = net.createServer({ noDelay: true }, async (near) => {
    await new Promise(setImmediate);
    const target = [...targets].find(([socket]) => socket.localPort === near.remotePort)?.[1];
    const far = connect({ ...target, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      const chunks = [];
      const bytes = () => Buffer.concat(chunks);
      const frames = () => {
        const all = [];
        new FrameDecoder((frame) => all.push(frame)).push(bytes());
        return all;
      };
      streams.push({ bytes, frames, from, to });
      from
        .on('data', (chunk) => chunks.push(chunk))
        .on('error', () => {})
        .on('close', () => to.destroySoon())
        .pipe(to);
    }
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  net.connect = (target) => {
    const socket = connect(relay.address().port, '127.0.0.1');
    targets.set(socket, target);
    return socket;
  };
  syncBuiltinESMExports();
  onTestFinished(() => {
    net.connect = connect;
    syncBuiltinESMExports();
    relay.close();
    for (const { to } of streams) to.destroy();
  });
  return streams;
}
