// One rank, started by any MPI launcher of the Open MPI family. BENCH_STORE names an empty folder to meet in.
#include <gloo/allgather.h>
#include <gloo/allreduce.h>
#include <gloo/alltoall.h>
#include <gloo/barrier.h>
#include <gloo/broadcast.h>
#include <gloo/math.h>
#include <gloo/reduce_scatter.h>
#include <gloo/rendezvous/context.h>
#include <gloo/rendezvous/file_store.h>
#include <gloo/transport/tcp/device.h>

#include "method.h"

namespace {

using Reducer = void (*)(void*, const void*, const void*, size_t);

std::string Variable(const char* name) {
  if (!getenv(name)) throw std::runtime_error(std::string(name) + " is not set");
  return getenv(name);
}

class Gloo final : public Library {
 public:
  Gloo() {
    rank = std::stoul(Variable("OMPI_COMM_WORLD_RANK"));
    ranks = std::stoul(Variable("OMPI_COMM_WORLD_SIZE"));
    gloo::transport::tcp::attr loopback("127.0.0.1");
    loopback.ai_family = AF_INET;
    auto device = gloo::transport::tcp::CreateDevice(loopback);
    gloo::rendezvous::FileStore store(Variable("BENCH_STORE"));
    context_ = std::make_shared<gloo::rendezvous::Context>(rank, ranks);
    context_->connectFullMesh(store, device);
  }

  std::function<void()> Prepare(const Trial& trial) override {
    switch (trial.op) {
      case kAllReduce: {
        auto options = OutOfPlace<gloo::AllreduceOptions>(trial);
        options->setReduceFunction(static_cast<Reducer>(gloo::sum<float>));
        return [options] { gloo::allreduce(*options); };
      }
      case kAllGather:
        return [options = OutOfPlace<gloo::AllgatherOptions>(trial)] { gloo::allgather(*options); };
      case kAllToAll:
        return [options = OutOfPlace<gloo::AlltoallOptions>(trial)] { gloo::alltoall(*options); };
      case kBroadcast: {
        auto options = std::make_shared<gloo::BroadcastOptions>(context_);
        options->setOutput(trial.out.data(), trial.out.size);
        options->setRoot(0);
        return [options] { gloo::broadcast(*options); };
      }
      default:
        return ReduceScatter(trial);
    }
  }

  void Barrier() override {
    gloo::BarrierOptions options(context_);
    gloo::barrier(options);
  }

  double Max(double value) override {
    gloo::AllreduceOptions options(context_);
    options.setOutput(&value, 1);
    options.setReduceFunction(static_cast<Reducer>(gloo::max<double>));
    gloo::allreduce(options);
    return value;
  }

 private:
  template <typename Options>
  std::shared_ptr<Options> OutOfPlace(const Trial& trial) {
    auto options = std::make_shared<Options>(context_);
    options->setInput(trial.in.data(), trial.in.size);
    options->setOutput(trial.out.data(), trial.out.size);
    return options;
  }

  // Gloo's only reduce-scatter works in place, so its time includes copying in and out.
  std::function<void()> ReduceScatter(const Trial& trial) {
    const Floats work(trial.in.size);
    auto algorithm = std::make_shared<gloo::ReduceScatterHalvingDoubling<float>>(
        context_, std::vector<float*>{work.data()}, work.size, std::vector<int>(ranks, static_cast<int>(trial.block)));
    return [=] {
      std::copy_n(trial.in.data(), work.size, work.data());
      algorithm->run();
      std::copy_n(work.data(), trial.block, trial.out.data());
    };
  }

  std::shared_ptr<gloo::rendezvous::Context> context_;
};

}  // namespace

int main(int argc, char** argv) {
  Gloo gloo;
  Measure(gloo, argc, argv);
}
