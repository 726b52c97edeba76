// TLS 1.3 with a pre-shared key, so that a job needs no certificates. Each connection has a key of its own.

import { once } from 'node:events';
import type { Socket } from 'node:net';
import { connect, createServer, type SecureContextOptions, type TLSSocket } from 'node:tls';

/** No certificate authority is trusted, so only the key can vouch for a peer. Such keys need a SHA-256 suite. */
const SETTINGS: SecureContextOptions = { minVersion: 'TLSv1.3', ciphers: 'TLS_AES_128_GCM_SHA256', ca: [] };

export async function encryptAsClient(socket: Socket, key: Buffer): Promise<TLSSocket> {
  const secured = connect({
    ...SETTINGS,
    socket,
    pskCallback: () => ({ psk: key, identity: 'ccl' }),
    rejectUnauthorized: true,
    checkServerIdentity: () => new Error("it offers a certificate in place of the job's key"),
  });
  const closed = once(secured, 'close').then(() => Promise.reject(new Error('the connection was closed')));
  await Promise.race([once(secured, 'secureConnect'), closed]);
  return secured;
}

/** A bare `TLSSocket` on the listening side would keep its errors to itself, so this goes through a server. */
export function encryptAsServer(socket: Socket, key: Buffer): Promise<TLSSocket> {
  return new Promise((resolve, reject) => {
    createServer({ ...SETTINGS, pskCallback: () => key }, resolve)
      .on('tlsClientError', reject)
      .emit('connection', socket);
  });
}
