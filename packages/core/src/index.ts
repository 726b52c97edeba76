/**
 * Communicators, their calls and their errors.
 *
 * @module core
 */

export type { Algorithm } from './algorithms/algorithm.js';
export type { Backend, Info } from './backend/endpoint.js';
export type { CallOptions, DataOptions, Limits } from './call/options.js';
export type { BatchItem, Received, ReceivedArray } from './call/transfer.js';
export type { DistributedBuffer } from './collective/distributed-buffer.js';
export { InProcessCollective } from './collective/in-process-collective.js';
export type { Communicator } from './communicator/communicator.js';
export type { CountedResult, Prepared, Result, Stats } from './communicator/results.js';
export type { Window } from './communicator/window.js';
export type { Data, Device, DeviceBuffer, HostBuffer, HostDevice } from './data/buffer.js';
export { decode, encode } from './data/codec.js';
export type { ArrayOf, DType, TypedArray } from './data/dtype.js';
export type { ReduceOp } from './data/reduction.js';
export type { ShapedArray } from './data/shaped-array.js';
export { CclError, type ErrorCode } from './errors.js';
export type { CallEvent } from './record/channels.js';
export type { CallRecord } from './record/recorder.js';
export { type Program, run, runSettled } from './run.js';
