"""Times PyTorch making an all-reduce's outputs on one GPU. Arguments: BYTES, then RANKS:DTYPE for each case."""

import json
import sys

import torch


def microseconds(call):
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    call()
    start.record()
    for _ in range(10):
        call()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) * 100


for case in sys.argv[2:]:
    ranks, name = case.split(":")
    dtype = {"f32": torch.float32, "bf16": torch.bfloat16}[name]
    inputs = torch.ones(int(ranks), int(sys.argv[1]) // dtype.itemsize, dtype=dtype, device="cuda")
    outputs = torch.empty_like(inputs)

    # PyTorch has every advantage here: the ranks' buffers are one tensor, so this is two kernels.
    def all_reduce():
        torch.sum(inputs, dim=0, out=outputs[0])
        outputs[1:].copy_(outputs[0])

    print(json.dumps({"ranks": int(ranks), "dtype": name, "us": microseconds(all_reduce)}), flush=True)
