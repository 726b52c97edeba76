/** The world ranks in `victims` exit in turn, each once the job is whole. It gives the last members and their sum. */
export default async function heal(first, { size, victims }) {
  for (let comm = first; ; comm = await (await comm.shrink()).grow({ size })) {
    const victim = victims.find((rank) => comm.worldRanks.includes(rank));
    if (comm.worldRanks[comm.rank] === victim) process.exit(3);
    const buffer = comm.device.alloc('i32', 100_000);
    buffer.array.fill(comm.worldRanks[comm.rank]);
    const isSummed = await comm.allReduce(buffer).then(
      () => true,
      () => false,
    );
    if (await comm.agree(isSummed)) return [comm.worldRanks, [...new Set(buffer.array)]];
    buffer.free();
  }
}
