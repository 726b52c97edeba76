"""Times NCCL's all-reduce of f32 through PyTorch, with a process for each GPU. Arguments: GPUS, then each size in bytes."""

import json
import os
import statistics
import sys
import tempfile
import time

import torch
import torch.distributed as dist

BATCHES, CALLS = 5, 10


def batch_microseconds(data):
    dist.barrier()
    start = time.perf_counter()
    # Each call ends before the next starts, as it does in ccl's own benchmark.
    for _ in range(CALLS):
        dist.all_reduce(data)
        torch.cuda.synchronize()
    elapsed = torch.tensor(time.perf_counter() - start, device="cuda")
    dist.all_reduce(elapsed, dist.ReduceOp.MAX)
    return 1e6 * elapsed.item() / CALLS


def measure(rank, ranks, store, sizes):
    torch.cuda.set_device(rank)
    dist.init_process_group("nccl", init_method=f"file://{store}", rank=rank, world_size=ranks)
    for size in sizes:
        data = torch.zeros(size // 4, device="cuda")
        _warm_up, *samples = (batch_microseconds(data) for _ in range(1 + BATCHES))
        if rank == 0:
            print(json.dumps({"bytes": size, "us": statistics.median(samples)}), flush=True)
    dist.destroy_process_group()


if __name__ == "__main__":
    # Reduction in the switch has no fixed order, so ccl cannot use it.
    os.environ.update(NCCL_NVLS_ENABLE="0", NCCL_SOCKET_IFNAME="lo")
    gpus, *all_sizes = map(int, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(measure, (gpus, f"{folder}/store", all_sizes), nprocs=gpus)
