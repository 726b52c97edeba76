// Loaded before `ccl bench`, it damages one element of every large tile that the portable engine sends.

import { Socket } from 'node:net';

const { write } = Socket.prototype;
Socket.prototype.write = function (chunk, ...rest) {
  if (chunk.length >= 4096) chunk[3] ^= 0x40;
  return write.call(this, chunk, ...rest);
};
