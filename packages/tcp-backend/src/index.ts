/**
 * Ranks on host memory.
 *
 * @module tcp-backend
 */

export type { TcpOptions } from './launch/config.js';
export { tcp } from './tcp.js';
export type { Tuning } from './tuning.js';
