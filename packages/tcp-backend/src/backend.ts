// What other backends are built from.

export { Environment } from './launch/environment.js';
export { parseCpuList } from './launch/machine.js';
export { rdmaSettingsOf } from './rdma/choose.js';
export { checkOneFabric, RdmaDevice } from './rdma/device.js';
export { Gateway } from './rdma/gateway.js';
export { type Place, past, type Region } from './rdma/native.js';
export { seatOf } from './rdma/ports.js';
export { openEndpoints } from './tcp.js';
