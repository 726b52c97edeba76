export { PATIENCE_MS, play } from './programs/play.js';
export { scripts } from './programs/script.js';
