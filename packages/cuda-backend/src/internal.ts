// What ccl's own packages share. It is not part of the API, and changes in any release.

export { cudaOn } from './cuda.js';
export { examineGpus } from './doctor.js';
export { type Driver, loadDriver } from './driver.js';
