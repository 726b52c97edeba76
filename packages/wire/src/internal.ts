// What ccl's own backends share. It is not part of the API, and changes in any release.

export {
  ACCEPT_QUEUES,
  controlFrameOf,
  deliverFrame,
  headBytesFor,
  type IncomingFrame,
  isEnvelope,
  MOST_ENVELOPE_BYTES,
  MOST_PAYLOAD_BYTES,
  SEND_QUEUES,
  writeHead,
} from './envelope.js';
