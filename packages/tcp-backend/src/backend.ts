// What other backends are built from.

export { openEndpoints } from './tcp.js';
