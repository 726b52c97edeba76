/**
 * Ranks on GPUs.
 *
 * @module cuda-backend
 */

export { type CudaOptions, cuda } from './cuda.js';
export type { CudaBuffer, CudaDevice } from './memory.js';
