/**
 * What a backend is built from.
 *
 * @module core/backend
 */

export { afterRealTime } from './backend/clock.js';
export type { DirectWindow } from './backend/direct-window.js';
export type { Endpoint, Failure, Listener, Loss, Polling, Settings, Waiting } from './backend/endpoint.js';
export type { Deliver, Envelope, EnvelopeLink, Excerpt, LentPayload, Payload } from './backend/envelope.js';
export type { Message } from './backend/message.js';
export { type BackendOptions, settingsOf } from './backend/settings.js';
export { communicatorOf } from './communicator/member.js';
export { newHostDevice } from './data/host-device.js';
export { DeviceMemory, type Memory } from './data/memory.js';
export { Executor } from './executor/executor.js';
export type { Inbox, Links, Outbox, Tile, TileLabel } from './executor/links.js';
export { queuesOf } from './plan/lower.js';
export {
  type Block,
  type Form,
  type Lane,
  LEAST_QUEUE_DEPTH,
  type Operand,
  type PeerOperand,
  type Plan,
  type Step,
} from './plan/plan.js';
export {
  type Bound,
  type Fault,
  MAX_CONTEXTS,
  type Ordering,
  type Orderings,
  type Route,
  type Start,
  type Work,
} from './plan/work.js';
export type { Topology } from './select/select.js';
