// Streams, events, and the work that is put on them.
#include <memory>
#include <vector>

#include "call.h"
#include "launch.h"

namespace ccl {
namespace {

using Stream = cudaStream_t;
using Event = cudaEvent_t;

Napi::Value CreateStream(const Call& call) {
  int usual = 0, urgent = 0;
  if (call[1].ToBoolean()) CCL_CHECK(cudaDeviceGetStreamPriorityRange(&usual, &urgent));
  Stream stream = nullptr;
  CCL_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent));
  return call.Of(stream);
}

Napi::Value CreateEvent(const Call& call) {
  Event event = nullptr;
  CCL_CHECK(
      cudaEventCreateWithFlags(&event, cudaEventDisableTiming | (call[1].ToBoolean() ? cudaEventInterprocess : 0)));
  return call.Of(event);
}

Napi::Value ExportEvent(const Call& call) {
  cudaIpcEventHandle_t handle;
  CCL_CHECK(cudaIpcGetEventHandle(&handle, call.Handle<Event>(1)));
  return BytesOf(call.env, handle);
}

Napi::Value ImportEvent(const Call& call) {
  Event event = nullptr;
  CCL_CHECK(cudaIpcOpenEventHandle(&event, IpcHandleOf<cudaIpcEventHandle_t>(call[1])));
  return call.Of(event);
}

Napi::Value HasHappened(const Call& call) {
  const cudaError_t status = cudaEventQuery(call.Handle<Event>(1));
  if (status == cudaErrorNotReady)
    (void)cudaGetLastError();
  else
    Check(call.env, status, "cudaEventQuery");
  return Napi::Boolean::New(call.env, status == cudaSuccess);
}

// A launch as TypeScript describes it. One copy that needs no guard is left to the device's copy engines.
struct Work {
  Work(Napi::Object given, const uint32_t* guard) {
    const auto number = [&](const char* name) { return given.Get(name).As<Napi::Number>().Int64Value(); };
    const auto list = [&](const char* name) { return given.Get(name).As<Napi::Array>(); };
    const Napi::Array sources = list("sources"), targets = list("targets");
    launch.guard = guard;
    launch.source_count = sources.Length();
    launch.target_count = targets.Length();
    if (launch.source_count - 1 >= kMaxOperands || launch.target_count > kMaxOperands)
      throw Napi::Error::New(given.Env(), "a kernel has too many operands");
    for (uint32_t i = 0; i < launch.source_count; i++) launch.sources[i] = HandleOf<const char*>(sources.Get(i));
    for (uint32_t i = 0; i < launch.target_count; i++) launch.targets[i] = HandleOf<char*>(targets.Get(i));
    if (given.Has("bytes")) {
      const Napi::Array bytes = list("bytes");
      for (uint32_t i = 0; i < launch.source_count; i++) launch.bytes[i] = bytes.Get(i).As<Napi::Number>().Int64Value();
      if (guard || launch.source_count > 1) kernel = KernelToCopy(launch);
      return;
    }
    const Napi::Array is_partial = list("isPartial");
    for (uint32_t i = 0; i < launch.source_count; i++) launch.is_partial[i] = is_partial.Get(i).As<Napi::Boolean>();
    launch.count = static_cast<uint64_t>(number("count"));
    launch.divisor = static_cast<uint32_t>(number("divisor"));
    launch.narrows = given.Get("narrows").As<Napi::Boolean>();
    kernel = KernelToCombine(static_cast<DType>(number("dtype")), static_cast<Op>(number("op")), launch);
    if (!kernel.function) throw Napi::Error::New(given.Env(), "there is no such reduction");
  }

  Launch launch{};
  Kernel kernel{};
};

void Enqueue(const Call& call) {
  Work work(call[2].As<Napi::Object>(), call.Handle<const uint32_t*>(3));
  const auto& [launch, kernel] = work;
  const auto stream = call.Handle<Stream>(1);
  void* arguments[] = {&work.launch};
  if (kernel.function)
    CCL_CHECK(cudaLaunchKernel(kernel.function, dim3(kernel.blocks), dim3(kThreadsPerBlock), arguments,
                               kernel.shared_bytes, stream));
  else
    CCL_CHECK(cudaMemcpyAsync(launch.targets[0], launch.sources[0], launch.bytes[0], cudaMemcpyDefault, stream));
}

// A node belongs to the device that is current when it is added.
cudaGraphNode_t AddNode(cudaGraph_t graph, Napi::Object given, const std::vector<cudaGraphNode_t>& after) {
  const OnDevice call(given.Env(), given.Get("device").As<Napi::Number>());
  Work work(given.Get("launch").As<Napi::Object>(), nullptr);
  const auto& [launch, kernel] = work;
  cudaGraphNode_t node = nullptr;
  if (!kernel.function) {
    CCL_CHECK(cudaGraphAddMemcpyNode1D(&node, graph, after.data(), after.size(), launch.targets[0], launch.sources[0],
                                       launch.bytes[0], cudaMemcpyDefault));
    return node;
  }
  void* arguments[] = {&work.launch};
  cudaKernelNodeParams parameters{};
  parameters.func = const_cast<void*>(kernel.function);
  parameters.gridDim = dim3(kernel.blocks);
  parameters.blockDim = dim3(kThreadsPerBlock);
  parameters.sharedMemBytes = kernel.shared_bytes;
  parameters.kernelParams = arguments;
  CCL_CHECK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters));
  return node;
}

// The graph is built node by node. A capture would break whenever another thread synchronised the device.
Napi::Value CreateGraph(const Call& call) {
  cudaGraph_t graph = nullptr;
  CCL_CHECK(cudaGraphCreate(&graph, 0));
  const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(graph, cudaGraphDestroy);
  const auto levels = call[1].As<Napi::Array>();
  std::vector<cudaGraphNode_t> earlier;
  for (uint32_t level = 0; level < levels.Length(); level++) {
    const auto given = levels.Get(level).As<Napi::Array>();
    std::vector<cudaGraphNode_t> nodes;
    for (uint32_t i = 0; i < given.Length(); i++)
      nodes.push_back(AddNode(graph, given.Get(i).As<Napi::Object>(), earlier));
    if (!nodes.empty()) earlier = std::move(nodes);
  }
  cudaGraphExec_t runnable = nullptr;
  CCL_CHECK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  return call.Of(runnable);
}

}  // namespace

void AddStreams(Napi::Object exports) {
  Add(exports, "createStream", CreateStream);
  Add(exports, "destroyStream", [](const Call& call) { CCL_CHECK(cudaStreamDestroy(call.Handle<Stream>(1))); });
  Add(exports, "synchronize", [](const Call& call) { CCL_CHECK(cudaStreamSynchronize(call.Handle<Stream>(1))); });
  Add(exports, "createEvent", CreateEvent);
  Add(exports, "exportEvent", ExportEvent);
  Add(exports, "importEvent", ImportEvent);
  Add(exports, "destroyEvent", [](const Call& call) { CCL_CHECK(cudaEventDestroy(call.Handle<Event>(1))); });
  Add(exports, "record",
      [](const Call& call) { CCL_CHECK(cudaEventRecord(call.Handle<Event>(2), call.Handle<Stream>(1))); });
  Add(exports, "wait",
      [](const Call& call) { CCL_CHECK(cudaStreamWaitEvent(call.Handle<Stream>(1), call.Handle<Event>(2), 0)); });
  Add(exports, "hasHappened", HasHappened);
  Add(exports, "fill", [](const Call& call) {
    CCL_CHECK(cudaMemsetAsync(call.Handle(2), call.Integer(3), call.Size(4), call.Handle<Stream>(1)));
  });
  Add(exports, "launch", Enqueue);
  Add(exports, "createGraph", CreateGraph);
  Add(exports, "launchGraph",
      [](const Call& call) { CCL_CHECK(cudaGraphLaunch(call.Handle<cudaGraphExec_t>(2), call.Handle<Stream>(1))); });
  Add(exports, "destroyGraph",
      [](const Call& call) { CCL_CHECK(cudaGraphExecDestroy(call.Handle<cudaGraphExec_t>(1))); });
}

}  // namespace ccl
