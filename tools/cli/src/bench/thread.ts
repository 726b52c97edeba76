// One rank of `ccl bench --backend threads`.

export { measureOn as default } from './job.js';
