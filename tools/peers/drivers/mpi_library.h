#pragma once

#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include "method.h"

class Mpi : public Library {
 public:
  Mpi() {
    int own, size;
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    rank = own;
    ranks = size;
  }

  std::function<void()> Prepare(const Trial& trial) override {
    float *in = trial.in.data(), *out = trial.out.data();
    const int n = static_cast<int>(trial.block);
    switch (trial.op) {
      case kAllReduce:
        return [=] { MPI_Allreduce(in, out, n, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD); };
      case kAllGather:
        return [=] { MPI_Allgather(in, n, MPI_FLOAT, out, n, MPI_FLOAT, MPI_COMM_WORLD); };
      case kReduceScatter:
        return [=] { MPI_Reduce_scatter_block(in, out, n, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD); };
      case kBroadcast:
        return [=] { MPI_Bcast(out, n, MPI_FLOAT, 0, MPI_COMM_WORLD); };
      case kAllToAllV:
        return [&trial, in, out, counts = trial.counts, offsets = trial.offsets]() mutable {
          MPI_Alltoall(trial.counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
          std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
          MPI_Alltoallv(in, trial.counts.data(), trial.offsets.data(), MPI_FLOAT, out, counts.data(), offsets.data(),
                        MPI_FLOAT, MPI_COMM_WORLD);
        };
      case kScan:
        return [=] { MPI_Scan(in, out, n, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD); };
      case kIndices:
        return [=] { MPI_Allreduce(in, out, n, MPI_FLOAT_INT, MPI_MAXLOC, MPI_COMM_WORLD); };
      case kPingPong:
        return [=, peer = static_cast<int>(rank ^ 1)] {
          if (peer % 2 == 1) MPI_Send(in, n, MPI_FLOAT, peer, 0, MPI_COMM_WORLD);
          MPI_Recv(out, n, MPI_FLOAT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          if (peer % 2 == 0) MPI_Send(in, n, MPI_FLOAT, peer, 0, MPI_COMM_WORLD);
        };
      default:
        return [=] { MPI_Alltoall(in, n, MPI_FLOAT, out, n, MPI_FLOAT, MPI_COMM_WORLD); };
    }
  }

  void Barrier() override { MPI_Barrier(MPI_COMM_WORLD); }

  double Max(double value) override {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
  }
};
