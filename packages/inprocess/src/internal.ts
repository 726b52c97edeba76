// What ccl's own packages share. It is not part of the API, and changes in any release.

export { EAGER_BYTES } from './endpoint.js';
export { replayOf } from './replay/replay.js';
export { readTopology, type Settings as TopologySettings } from './topology/read.js';
