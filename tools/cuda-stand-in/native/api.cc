// CUDA's functions, on the current Runtime. Each holds its caller to the rules that CUDA documents for it.
#include <cuda.h>

#include <cstdio>
#include <cstring>

#include "runtime.h"

using namespace stand_in;

namespace {

// The errors of a faulted device reach every call that needs the device.
template <typename Body>
cudaError_t On(Body body, bool needs_device = true) {
  Runtime& runtime = *Runtime::current;
  const std::lock_guard lock(runtime.mutex);
  try {
    body(runtime);
  } catch (const Failure& failure) {
    if (failure.rule) runtime.violations.emplace_back(failure.rule);
    if (runtime.sticky == cudaSuccess) return failure.code;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
  return needs_device ? runtime.sticky : cudaSuccess;
}

void Require(bool holds, cudaError_t code, const char* rule = nullptr) {
  if (!holds) throw Failure{code, rule};
}

template <typename Handle, typename T>
Handle Keep(Runtime& runtime, std::map<uintptr_t, T>& all, T made) {
  all.emplace(++runtime.last_handle, std::move(made));
  return reinterpret_cast<Handle>(runtime.last_handle);
}

template <typename T>
T& At(std::map<uintptr_t, T>& all, const void* handle) {
  const auto found = all.find(reinterpret_cast<uintptr_t>(handle));
  Require(found != all.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

template <typename T>
void Destroy(std::map<uintptr_t, T>& all, const void* handle) {
  Require(all.erase(reinterpret_cast<uintptr_t>(handle)) == 1, cudaErrorInvalidResourceHandle,
          "a handle was destroyed twice");
}

cudaError_t Release(Region::Kind kind, void* base) {
  return On([&](Runtime& runtime) {
    runtime.WaitForDevice();
    runtime.memory.Remove(kind, base);
  });
}

template <typename Handle>
Handle Export(const Runtime& runtime, SharedPages& pages, int device) {
  Ticket ticket = pages.Export();
  ticket.runtime = runtime.id;
  ticket.device = runtime.options.first_device + device;
  Handle handle{};
  memcpy(&handle, &ticket, sizeof ticket);
  return handle;
}

template <typename Handle>
std::pair<Ticket, std::unique_ptr<SharedPages>> Import(const Runtime& runtime, const Handle& handle) {
  Ticket ticket;
  memcpy(&ticket, &handle, sizeof ticket);
  Require(ticket.runtime != runtime.id, cudaErrorInvalidDevice);
  auto pages = runtime.options.ipc ? SharedPages::Import(ticket) : nullptr;
  Require(pages != nullptr, cudaErrorMapBufferObjectFailed);
  return {ticket, std::move(pages)};
}

Operation CopyOf(const Runtime& runtime, void* to, const void* from, size_t bytes) {
  return {runtime.device, false, nullptr, {{from, bytes, false}, {to, bytes, true}}, [=] { memmove(to, from, bytes); }};
}

// The parameter is copied now, as CUDA does.
Operation KernelOf(const Runtime& runtime, const void* kernel, dim3 grid, dim3 block, size_t shared_bytes,
                   void** arguments) {
  const auto launch = *static_cast<const ccl::Launch*>(arguments[0]);
  Require(grid.x > 0 && grid.x < 1u << 31 && block.x <= 1024, cudaErrorInvalidValue, "a kernel's grid is out of range");
  Require(shared_bytes <= 48 << 10, cudaErrorInvalidValue, "a kernel needs more shared memory than it gets unasked");
  return {runtime.device, true, launch.guard, AccessesOf(kernel, launch),
          [=] { RunKernel(kernel, grid.x, block.x, shared_bytes, launch); }};
}

void Enqueue(Runtime& runtime, cudaStream_t handle, Operation operation) {
  Stream& stream = At(runtime.streams, handle);
  Require(stream.device == runtime.device, cudaErrorInvalidResourceHandle,
          "work was put on a stream of another device");
  stream.last = runtime.Enqueue({stream.last}, std::move(operation));
}

cudaGraphNode_t AddNode(Graph& graph, const cudaGraphNode_t* after, size_t count, Operation operation) {
  auto& node = graph.nodes.emplace_back(Graph::Node{std::move(operation), {}});
  for (size_t i = 0; i < count; i++) node.after.push_back(reinterpret_cast<size_t>(after[i]) - 1);
  return reinterpret_cast<cudaGraphNode_t>(graph.nodes.size());
}

const Region* RegionAt(CUdeviceptr pointer) {
  const std::lock_guard lock(Runtime::current->mutex);
  return Runtime::current->memory.Find(reinterpret_cast<void*>(pointer));
}

constexpr std::pair<const char*, const char*> kErrors[] = {
    {"cudaSuccess", "no error"},
    {"cudaErrorInvalidValue", "invalid argument"},
    {"cudaErrorMemoryAllocation", "out of memory"},
    {"cudaErrorInvalidDevice", "invalid device"},
    {"cudaErrorInvalidResourceHandle", "invalid handle"},
    {"cudaErrorNotReady", "not ready"},
    {"cudaErrorIllegalAddress", "illegal address"},
    {"cudaErrorPeerAccessUnsupported", "no peer access"},
    {"cudaErrorPeerAccessAlreadyEnabled", "peer access is on already"},
    {"cudaErrorTooManyPeers", "too many peers"},
    {"cudaErrorMapBufferObjectFailed", "cannot be mapped"},
};

}  // namespace

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = reinterpret_cast<CUcontext>(static_cast<intptr_t>(Runtime::current->device + 1));
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* bytes, CUdeviceptr pointer) {
  const Region* region = RegionAt(pointer);
  if (!region) return CUDA_ERROR_NOT_FOUND;
  *base = reinterpret_cast<CUdeviceptr>(region->base);
  *bytes = region->bytes;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute, CUdeviceptr pointer) {
  const Region* region = RegionAt(pointer);
  if (region) *static_cast<unsigned long long*>(value) = region->id;
  return region ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** found, unsigned, unsigned long long, void*) {
  const std::map<std::string, void*> functions{
      {"cuCtxGetCurrent", reinterpret_cast<void*>(cuCtxGetCurrent)},
      {"cuMemGetAddressRange", reinterpret_cast<void*>(cuMemGetAddressRange)},
      {"cuPointerGetAttribute", reinterpret_cast<void*>(cuPointerGetAttribute)}};
  *found = functions.contains(name) ? functions.at(name) : nullptr;
  return cudaSuccess;
}

const char* cudaGetErrorName(cudaError_t error) { return kErrors[error].first; }
const char* cudaGetErrorString(cudaError_t error) { return kErrors[error].second; }
cudaError_t cudaGetLastError() {
  return On([](Runtime&) {});
}

cudaError_t cudaDriverGetVersion(int* version) {
  return On([&](Runtime&) { *version = CUDART_VERSION; }, false);
}

cudaError_t cudaGetDeviceCount(int* count) {
  return On([&](Runtime& runtime) { *count = runtime.options.devices; }, false);
}

cudaError_t cudaGetDevice(int* device) {
  return On([&](Runtime& runtime) { *device = std::max(runtime.device, 0); }, false);
}

cudaError_t cudaSetDevice(int device) {
  return On(
      [&](Runtime& runtime) {
        Require(device >= 0 && device < runtime.options.devices, cudaErrorInvalidDevice);
        runtime.contexts.insert(runtime.device = device);
      },
      false);
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return On([&](Runtime& runtime) { snprintf(id, length, "test:%02d", runtime.options.first_device + device); }, false);
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return On([&](Runtime& runtime) { *can = device != peer && runtime.options.peer_access; });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return On([&](Runtime& runtime) {
    runtime.contexts.insert(peer);
    Require(runtime.peers.emplace(runtime.device, peer).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return On([&](Runtime&) { std::tie(*least, *greatest) = std::pair(0, -1); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return On([&](Runtime& runtime) {
    *free = (*total = runtime.options.memory_bytes) - runtime.memory.UsedOn(runtime.device);
  });
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return On([&](Runtime& runtime) {
    Require(bytes <= runtime.options.memory_bytes - runtime.memory.UsedOn(runtime.device), cudaErrorMemoryAllocation);
    *pointer = runtime.memory.Allocate(Region::kDevice, runtime.device, bytes).base;
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned) {
  return On([&](Runtime& runtime) { *pointer = runtime.memory.Allocate(Region::kPinned, runtime.device, bytes).base; });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
  return On([&](Runtime& runtime) {
    runtime.memory.Add(Region::kRegistered, runtime.device, static_cast<std::byte*>(pointer), bytes, nullptr);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned) {
  return On([&](Runtime& runtime) { Require(runtime.memory.Find(*on_device = on_host), cudaErrorInvalidValue); });
}

cudaError_t cudaFree(void* pointer) { return Release(Region::kDevice, pointer); }
cudaError_t cudaFreeHost(void* pointer) { return Release(Region::kPinned, pointer); }
cudaError_t cudaHostUnregister(void* pointer) { return Release(Region::kRegistered, pointer); }
cudaError_t cudaIpcCloseMemHandle(void* pointer) { return Release(Region::kImported, pointer); }

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return On([&](Runtime& runtime) {
    const Region* region = runtime.memory.Find(pointer);
    *attributes = {!region                           ? cudaMemoryTypeUnregistered
                   : region->kind == Region::kDevice ? cudaMemoryTypeDevice
                                                     : cudaMemoryTypeHost,
                   region ? region->device : -1};
  });
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return On([&](Runtime& runtime) {
    const Region* region = runtime.memory.Find(pointer);
    Require(region && region->base == pointer, cudaErrorInvalidValue, "only the base of an allocation can be exported");
    Require(region->kind == Region::kDevice && region->is_shareable, cudaErrorInvalidValue);
    Require(region->bytes >= 2 << 20, cudaErrorInvalidValue,
            "a small allocation, which shares its pages, was exported");
    *handle = Export<cudaIpcMemHandle_t>(runtime, *region->pages, region->device);
  });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned) {
  return On([&](Runtime& runtime) {
    auto [ticket, pages] = Import(runtime, handle);
    Require(runtime.options.peer_access || ticket.device == runtime.options.first_device + runtime.device,
            cudaErrorPeerAccessUnsupported);
    std::byte* base = pages->data();
    *pointer = runtime.memory.Add(Region::kImported, runtime.device, base, ticket.bytes, std::move(pages)).base;
    runtime.counts.imports++;
  });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return On([&](Runtime& runtime) {
    Require(flags == cudaStreamNonBlocking, cudaErrorInvalidValue, "a stream would wait for the default stream");
    *stream = Keep<cudaStream_t>(runtime, runtime.streams, Stream{runtime.device});
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return On([&](Runtime& runtime) { Destroy(runtime.streams, stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return On([&](Runtime& runtime) { runtime.Synchronize(At(runtime.streams, stream).last); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return On([&](Runtime& runtime) { runtime.Wait(At(runtime.streams, stream), At(runtime.events, event)); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* handle, unsigned flags) {
  return On([&](Runtime& runtime) {
    Event event{runtime.device};
    if (flags & cudaEventInterprocess) {
      Require(flags & cudaEventDisableTiming, cudaErrorInvalidValue, "an interprocess event must not be timed");
      event.pages = std::make_shared<SharedPages>(sizeof(EventPage));
    }
    *handle = Keep<cudaEvent_t>(runtime, runtime.events, std::move(event));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
  return On([&](Runtime& runtime) {
    const Event& event = At(runtime.events, handle);
    Require(!event.pages || !event.pages->HasImporters(), cudaErrorInvalidValue,
            "an exported event was destroyed while another process had it open");
    if (event.exporter) event.pages->Unlock();
    Destroy(runtime.events, handle);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event_handle, cudaStream_t stream_handle) {
  return On([&](Runtime& runtime) {
    Event& event = At(runtime.events, event_handle);
    Stream& stream = At(runtime.streams, stream_handle);
    Require(event.device == stream.device, cudaErrorInvalidResourceHandle);
    runtime.Record(event, stream);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return On([&](Runtime& runtime) { Require(runtime.Query(At(runtime.events, event).last), cudaErrorNotReady); });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event_handle) {
  return On([&](Runtime& runtime) {
    const Event& event = At(runtime.events, event_handle);
    Require(event.pages && !event.exporter, cudaErrorInvalidValue, "only an interprocess event can be exported");
    *handle = Export<cudaIpcEventHandle_t>(runtime, *event.pages, event.device);
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return On([&](Runtime& runtime) {
    auto [ticket, pages] = Import(runtime, handle);
    *event = Keep<cudaEvent_t>(runtime, runtime.events, Event{runtime.device, {}, std::move(pages), ticket.pid});
  });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return On([&](Runtime& runtime) {
    Enqueue(runtime, stream, {runtime.device, false, nullptr, {{to, bytes, true}}, [=] { memset(to, value, bytes); }});
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t stream) {
  return On([&](Runtime& runtime) { Enqueue(runtime, stream, CopyOf(runtime, to, from, bytes)); });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return On([&](Runtime& runtime) {
    Enqueue(runtime, stream, KernelOf(runtime, kernel, grid, block, shared_bytes, arguments));
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) {
  return On([&](Runtime& runtime) { *graph = Keep<cudaGraph_t>(runtime, runtime.graphs, Graph{}); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return On([&](Runtime& runtime) { Destroy(runtime.graphs, graph); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* given) {
  return On([&](Runtime& runtime) {
    *node = AddNode(
        At(runtime.graphs, graph), after, count,
        KernelOf(runtime, given->func, given->gridDim, given->blockDim, given->sharedMemBytes, given->kernelParams));
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes, cudaMemcpyKind) {
  return On([&](Runtime& runtime) {
    *node = AddNode(At(runtime.graphs, graph), after, count, CopyOf(runtime, to, from, bytes));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* runnable, cudaGraph_t graph, unsigned long long) {
  return On(
      [&](Runtime& runtime) { *runnable = Keep<cudaGraphExec_t>(runtime, runtime.graphs, At(runtime.graphs, graph)); });
}

// A launch comes after the stream's earlier work, and after the graph's own last launch.
cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t handle) {
  return On([&](Runtime& runtime) {
    Graph& graph = At(runtime.graphs, runnable);
    Stream& stream = At(runtime.streams, handle);
    std::vector<TaskPointer> tasks;
    for (const auto& [operation, earlier] : graph.nodes) {
      std::vector<TaskPointer> after{stream.last, graph.last};
      for (const size_t index : earlier) after.push_back(tasks[index]);
      tasks.push_back(runtime.Enqueue(std::move(after), operation));
    }
    tasks.push_back(stream.last);
    graph.last = stream.last = runtime.scheduler.Add(std::move(tasks));
    runtime.counts.graph_launches++;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
  return On([&](Runtime& runtime) { Destroy(runtime.graphs, runnable); });
}
