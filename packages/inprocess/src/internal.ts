// What ccl's own packages share. It is not part of the API, and changes in any release.

export { replayOf } from './replay/replay.js';
