// For this project's own checks, where there is no GPU. It is not part of the API.

export { cudaOn } from './cuda.js';
export { TestDriver } from './testing/test-driver.js';
