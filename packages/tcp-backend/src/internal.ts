// What ccl's own packages share. It is not part of the API, and changes in any release.

export { TILE_SIZES } from './data-plane.js';
export { examineHost, type Finding, findingOn } from './doctor.js';
export type { Build } from './growth/home.js';
export { ancestors } from './launch/ancestors.js';
export { ENGINES, TRANSPORTS } from './launch/config.js';
export { Environment } from './launch/environment.js';
export { parseCpuList, readCpuList, thisMachine } from './launch/machine.js';
export { launcherOf } from './launch/nesting.js';
export { forbidTransfer } from './native/pinning.js';
export { rdmaSettingsOf } from './rdma/choose.js';
export { checkOneFabric, RdmaDevice } from './rdma/device.js';
export { Gateway } from './rdma/gateway.js';
export { type Place, past, type Region } from './rdma/native.js';
export { seatOf, sharedBridges } from './rdma/ports.js';
export { glimpseOf } from './station.js';
export { openEndpoints, openRanks } from './tcp.js';
export { warnings, warnOnce } from './warnings.js';
