module.exports = async (comm) => `${comm.info.engine} ${(await comm.allReduce(Float32Array.of(comm.rank + 1))).output}`;
