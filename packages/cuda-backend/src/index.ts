/**
 * Ranks on GPUs.
 *
 * @module cuda-backend
 */

export { type CudaOptions, cuda } from './cuda.js';
export type { CudaBuffer, DLPackOptions } from './memory/buffer.js';
export type { CudaDevice } from './memory/device.js';
