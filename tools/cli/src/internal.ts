// What ccl's own packages share. It is not part of the API, and changes in any release.

export { checkRight, sweep } from './bench/sweep.js';
export { microsecondsPerCall, THREAD_WARM_UP_MS } from './bench/timing.js';
export { sizeText } from './size-text.js';
export { geometricMean, median } from './statistics.js';
