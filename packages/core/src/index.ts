/**
 * Communicators, their calls and their errors.
 *
 * @module core
 */

export type { Algorithm } from './algorithms/algorithm.js';
export type { CallEvent, CallRecord } from './backend/call-event.js';
export type { Info } from './backend/endpoint.js';
export { defineOp, type OpDefinition } from './call/define-op.js';
export type { CallOptions, DataOptions, Limits } from './call/options.js';
export type { CountedResult, IndexedResult, Prepared, Result, Stats } from './call/results.js';
export type { BatchItem, Delivery, Probed, Received, ReceivedArray, ReceivedObject } from './call/transfer.js';
export type { Backend, Communicator } from './communicator/communicator.js';
export { type Program, run, runSettled } from './communicator/run.js';
export type { Data, Device, DeviceBuffer, HostBuffer, HostDevice } from './data/buffer.js';
export { decode, encode } from './data/codec.js';
export type { Op } from './data/custom-op.js';
export type { ArrayOf, DType, TypedArray } from './data/dtype.js';
export type { ReduceOp } from './data/reduction.js';
export type { ShapedArray } from './data/shaped-array.js';
export { CclError, type ErrorCode } from './errors.js';
export type { GrowOptions } from './failure/admission.js';
export type { Window } from './rma/window.js';
export type { DistributedBuffer } from './single-caller/distributed-buffer.js';
export { InProcessCollective } from './single-caller/in-process-collective.js';
