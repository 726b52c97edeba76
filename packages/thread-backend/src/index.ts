/**
 * Ranks as workers that share memory, in Node and in browsers.
 *
 * @module thread-backend
 */

export { type ThreadHandle, type ThreadJob, type ThreadJobOptions, threadJob } from './job.js';
export { threads } from './threads.js';
export { type RunThreadsOptions, runThreads, runThreadsSettled } from './workers/run-threads.js';
