/**
 * The simulator, and its model of time.
 *
 * @module inprocess
 */

export type { Trace, TraceEvent } from '@ccl/core/internal';
export { type Model, type ModelledCall, type ModelOptions, model, type Prediction } from './clock/predict.js';
export { type Clock, clockOf } from './clock/rank-clock.js';
export type { TimeInCalls, TimeSpent } from './clock/time-sheet.js';
export type { Fault } from './faults/fault.js';
export { type JobRecord, readRecord } from './replay/read-record.js';
export { type ReplayOptions, type SimulatorOptions, simulator } from './simulator.js';
export { parseTopology } from './topology/read.js';
export type { Library, Topology } from './topology/topology.js';
