/**
 * Communicators, their calls and their errors.
 *
 * @module core
 */

export { type Algorithm } from './algorithms/algorithm.js';
export { type CallEvent, type CallRecord } from './backend/call-event.js';
export { type Info } from './backend/endpoint.js';
export { type CallOptions, type DataOptions, type Limits } from './call/options.js';
export { type CountedResult, type Prepared, type Result, type Stats } from './call/results.js';
export { type BatchItem, type Received, type ReceivedArray } from './call/transfer.js';
export { type Backend, type Communicator } from './communicator/communicator.js';
export { type Program, run, runSettled } from './communicator/run.js';
export { type Data, type Device, type DeviceBuffer, type HostBuffer, type HostDevice } from './data/buffer.js';
export { decode, encode } from './data/codec.js';
export { type ArrayOf, type DType, type TypedArray } from './data/dtype.js';
export { type ReduceOp } from './data/reduction.js';
export { type ShapedArray } from './data/shaped-array.js';
export { CclError, type ErrorCode } from './errors.js';
export { type Window } from './rma/window.js';
export { type DistributedBuffer } from './single-caller/distributed-buffer.js';
export { InProcessCollective } from './single-caller/in-process-collective.js';
