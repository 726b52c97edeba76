// The CUDA runtime, call for call. Its TypeScript face is src/driver.ts, which says what each function does.
#include <cuda.h>
#include <cuda_runtime.h>
#include <napi.h>
#include <sched.h>

#include <cstring>
#include <string>
#include <utility>

#include "combine.h"

namespace ccl {
namespace {

// A function that only the driver has, as it was in a version of CUDA, or null.
template <typename Function>
Function* DriverFunction(const char* name, unsigned version) {
  void* found = nullptr;
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault, nullptr);
  return status == cudaSuccess ? reinterpret_cast<Function*>(found) : nullptr;
}

// Whether anything on this thread has made a device current. The runtime's own query says 0 either way.
bool HasContext() {
  const auto current = DriverFunction<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent", 4000);
  CUcontext context = nullptr;
  return current && current(&context) == CUDA_SUCCESS && context;
}

// The runtime also remembers a failure for cudaGetLastError, where it would be taken for the next launch's.
void Check(Napi::Env env, cudaError_t status, const std::string& call) {
  if (status == cudaSuccess) return;
  (void)cudaGetLastError();
  throw Napi::Error::New(
      env, call.substr(0, call.find('(')) + ": " + cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + ")");
}

// One call from JavaScript. Its first argument is a device, which is current only for as long as the call lasts, since
// other code on this thread may be using another.
class Call {
 public:
  explicit Call(const Napi::CallbackInfo& info) : env(info.Env()), info_(info) {
    device = Integer(0);
    // Making a device current starts a context on it. A thread that has used none would otherwise get one on device 0.
    thread_local bool is_first = true;
    if (std::exchange(is_first, false) && !HasContext()) Check(cudaSetDevice(device), "cudaSetDevice");
    Check(cudaGetDevice(&previous_), "cudaGetDevice");
    if (previous_ != device) Check(cudaSetDevice(device), "cudaSetDevice");
  }

  ~Call() {
    if (previous_ != device && cudaSetDevice(previous_) != cudaSuccess) (void)cudaGetLastError();
  }

  int Integer(size_t index) const { return info_[index].As<Napi::Number>().Int32Value(); }
  size_t Size(size_t index) const { return static_cast<size_t>(info_[index].As<Napi::Number>().Int64Value()); }
  Napi::Value operator[](size_t index) const { return info_[index]; }

  template <typename T = void*>
  T Handle(size_t index) const {
    return HandleOf<T>(info_[index]);
  }

  template <typename T>
  static T HandleOf(Napi::Value value) {
    bool lossless = false;
    return reinterpret_cast<T>(value.As<Napi::BigInt>().Uint64Value(&lossless));
  }

  Napi::Value Of(const void* handle) const { return Napi::BigInt::New(env, reinterpret_cast<uint64_t>(handle)); }

  void Check(cudaError_t status, const std::string& call) const { ccl::Check(env, status, call); }

  const Napi::Env env;
  int device = 0;

 private:
  const Napi::CallbackInfo& info_;
  int previous_ = 0;
};

#define CCL_CHECK(expression) call.Check(expression, #expression)

Napi::Value Probe(const Napi::CallbackInfo& info) {
  int version = 0, devices = 0;
  cudaError_t status = cudaDriverGetVersion(&version);
  if (status == cudaSuccess) status = cudaGetDeviceCount(&devices);
  auto found = Napi::Object::New(info.Env());
  found.Set("driverVersion", version);
  found.Set("runtimeVersion", CUDART_VERSION);
  found.Set("devices", status == cudaSuccess ? devices : 0);
  found.Set("status", cudaGetErrorString(status));
  return found;
}

// It is no Call, which would start a context on a GPU that this rank may never use.
Napi::Value BusId(const Napi::CallbackInfo& info) {
  char id[32];
  Check(info.Env(), cudaDeviceGetPCIBusId(id, sizeof id, info[0].As<Napi::Number>()), "cudaDeviceGetPCIBusId");
  return Napi::String::New(info.Env(), id);
}

Napi::Value EnablePeerAccess(const Call& call) {
  int can = 0;
  CCL_CHECK(cudaDeviceCanAccessPeer(&can, call.device, call.Integer(1)));
  const cudaError_t status = can ? cudaDeviceEnablePeerAccess(call.Integer(1), 0) : cudaSuccess;
  if (status == cudaErrorPeerAccessAlreadyEnabled || status == cudaErrorTooManyPeers)
    (void)cudaGetLastError();
  else
    call.Check(status, "cudaDeviceEnablePeerAccess");
  return Napi::Boolean::New(call.env, can && status != cudaErrorTooManyPeers);
}

Napi::Value FreeBytes(const Call& call) {
  size_t free = 0, total = 0;
  CCL_CHECK(cudaMemGetInfo(&free, &total));
  return Napi::Number::New(call.env, static_cast<double>(free));
}

Napi::Value Malloc(const Call& call) {
  void* pointer = nullptr;
  CCL_CHECK(cudaMalloc(&pointer, call.Size(1)));
  return call.Of(pointer);
}

// With unified addressing, portable pinned memory has the same address on the host and on every device.
Napi::Value MallocPinned(const Call& call) {
  void* pointer = nullptr;
  CCL_CHECK(cudaHostAlloc(&pointer, call.Size(1), cudaHostAllocPortable | cudaHostAllocMapped));
  auto pinned = Napi::Object::New(call.env);
  pinned.Set("pointer", call.Of(pointer));
  pinned.Set("buffer", Napi::ArrayBuffer::New(call.env, pointer, call.Size(1)));
  return pinned;
}

Napi::Value Owns(const Call& call) {
  cudaPointerAttributes attributes;
  CCL_CHECK(cudaPointerGetAttributes(&attributes, call.Handle(1)));
  const bool is_own = attributes.type == cudaMemoryTypeDevice && attributes.device == call.device;
  return Napi::Boolean::New(call.env, is_own || attributes.type == cudaMemoryTypeManaged);
}

Napi::Value CreateStream(const Call& call) {
  cudaStream_t stream = nullptr;
  CCL_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return call.Of(stream);
}

Napi::Value CreateEvent(const Call& call) {
  cudaEvent_t event = nullptr;
  CCL_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  return call.Of(event);
}

Napi::Value HasHappened(const Call& call) {
  const cudaError_t status = cudaEventQuery(call.Handle<cudaEvent_t>(1));
  if (status == cudaErrorNotReady)
    (void)cudaGetLastError();
  else
    call.Check(status, "cudaEventQuery");
  return Napi::Boolean::New(call.env, status == cudaSuccess);
}

Napi::Value EndCapture(const Call& call) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  CCL_CHECK(cudaStreamEndCapture(call.Handle<cudaStream_t>(1), &graph));
  const cudaError_t status = cudaGraphInstantiateWithFlags(&runnable, graph, 0);
  CCL_CHECK(cudaGraphDestroy(graph));
  call.Check(status, "cudaGraphInstantiateWithFlags");
  return call.Of(runnable);
}

Napi::Value ExportMemory(const Call& call) {
  cudaIpcMemHandle_t handle;
  CCL_CHECK(cudaIpcGetMemHandle(&handle, call.Handle(1)));
  auto bytes = Napi::Uint8Array::New(call.env, sizeof handle);
  memcpy(bytes.Data(), &handle, sizeof handle);
  return bytes;
}

Napi::Value ImportMemory(const Call& call) {
  cudaIpcMemHandle_t handle;
  const auto bytes = call[1].As<Napi::Uint8Array>();
  if (bytes.ByteLength() != sizeof handle) throw Napi::Error::New(call.env, "an IPC handle has the wrong length");
  memcpy(&handle, bytes.Data(), sizeof handle);
  void* pointer = nullptr;
  CCL_CHECK(cudaIpcOpenMemHandle(&pointer, handle, cudaIpcMemLazyEnablePeerAccess));
  return call.Of(pointer);
}

Napi::Value ExportDmabuf(const Call& call) {
  const auto get = DriverFunction<decltype(cuMemGetHandleForAddressRange)>("cuMemGetHandleForAddressRange", 11070);
  int fd = -1;
  const CUresult status = get ? get(&fd, reinterpret_cast<CUdeviceptr>(call.Handle(1)), call.Size(2),
                                    CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0)
                              : CUDA_ERROR_NOT_SUPPORTED;
  if (status != CUDA_SUCCESS)
    throw Napi::Error::New(call.env, "cuMemGetHandleForAddressRange: error " + std::to_string(status));
  return Napi::Number::New(call.env, fd);
}

void Combine(const Call& call) {
  const auto given = call[2].As<Napi::Object>();
  const auto number = [&](const char* name) { return given.Get(name).As<Napi::Number>().Int64Value(); };
  const auto list = [&](const char* name) { return given.Get(name).As<Napi::Array>(); };
  const Napi::Array sources = list("sources"), partial = list("isPartial"), targets = list("targets");
  Combination c{};
  c.count = static_cast<uint64_t>(number("count"));
  c.source_count = sources.Length();
  c.target_count = targets.Length();
  c.divisor = static_cast<uint32_t>(number("divisor"));
  c.narrows = given.Get("narrows").As<Napi::Boolean>();
  if (c.source_count - 1 >= kMaxOperands || c.target_count > kMaxOperands)
    throw Napi::Error::New(call.env, "a kernel has too many operands");
  for (uint32_t i = 0; i < c.source_count; i++) {
    c.sources[i] = Call::HandleOf<const char*>(sources.Get(i));
    c.is_partial[i] = partial.Get(i).As<Napi::Boolean>();
  }
  for (uint32_t i = 0; i < c.target_count; i++) c.targets[i] = Call::HandleOf<char*>(targets.Get(i));
  if (!LaunchCombine(static_cast<DType>(number("dtype")), static_cast<Op>(number("op")), c, call.Handle(1))) {
    throw Napi::Error::New(call.env, "there is no such reduction");
  }
  call.Check(cudaGetLastError(), "the combine kernel");
}

// Keeps this thread, and those that it starts, to the listed cores, if it may use any of them.
void BindThread(const Napi::CallbackInfo& info) {
  const auto cores = info[0].As<Napi::Array>();
  cpu_set_t allowed, near;
  CPU_ZERO(&near);
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  for (uint32_t i = 0; i < cores.Length(); i++) {
    const uint32_t core = cores.Get(i).As<Napi::Number>().Uint32Value();
    if (core < CPU_SETSIZE && CPU_ISSET(core, &allowed)) CPU_SET(core, &near);
  }
  if (CPU_COUNT(&near) > 0) sched_setaffinity(0, sizeof near, &near);
}

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  const auto add = [&](const char* name, auto body) {
    exports.Set(name, Napi::Function::New(env, [body](const Napi::CallbackInfo& info) { return body(Call(info)); }));
  };
  using Stream = cudaStream_t;
  exports.Set("probe", Napi::Function::New<Probe>(env));
  exports.Set("bindThread", Napi::Function::New<BindThread>(env));
  exports.Set("busId", Napi::Function::New<BusId>(env));
  add("enablePeerAccess", EnablePeerAccess);
  add("freeBytes", FreeBytes);
  add("malloc", Malloc);
  add("free", [](const Call& call) { CCL_CHECK(cudaFree(call.Handle(1))); });
  add("mallocPinned", MallocPinned);
  add("freePinned", [](const Call& call) { CCL_CHECK(cudaFreeHost(call.Handle(1))); });
  add("owns", Owns);
  add("createStream", CreateStream);
  add("destroyStream", [](const Call& call) { CCL_CHECK(cudaStreamDestroy(call.Handle<Stream>(1))); });
  add("synchronize", [](const Call& call) { CCL_CHECK(cudaStreamSynchronize(call.Handle<Stream>(1))); });
  add("createEvent", CreateEvent);
  add("destroyEvent", [](const Call& call) { CCL_CHECK(cudaEventDestroy(call.Handle<cudaEvent_t>(1))); });
  add("record",
      [](const Call& call) { CCL_CHECK(cudaEventRecord(call.Handle<cudaEvent_t>(2), call.Handle<Stream>(1))); });
  add("wait",
      [](const Call& call) { CCL_CHECK(cudaStreamWaitEvent(call.Handle<Stream>(1), call.Handle<cudaEvent_t>(2), 0)); });
  add("hasHappened", HasHappened);
  add("zero",
      [](const Call& call) { CCL_CHECK(cudaMemsetAsync(call.Handle(2), 0, call.Size(3), call.Handle<Stream>(1))); });
  add("copy", [](const Call& call) {
    CCL_CHECK(cudaMemcpyAsync(call.Handle(2), call.Handle(3), call.Size(4), cudaMemcpyDefault, call.Handle<Stream>(1)));
  });
  add("combine", Combine);
  // Only this thread is restricted during a capture, and it does nothing else meanwhile.
  add("beginCapture", [](const Call& call) {
    CCL_CHECK(cudaStreamBeginCapture(call.Handle<Stream>(1), cudaStreamCaptureModeThreadLocal));
  });
  add("endCapture", EndCapture);
  add("launchGraph",
      [](const Call& call) { CCL_CHECK(cudaGraphLaunch(call.Handle<cudaGraphExec_t>(2), call.Handle<Stream>(1))); });
  add("destroyGraph", [](const Call& call) { CCL_CHECK(cudaGraphExecDestroy(call.Handle<cudaGraphExec_t>(1))); });
  add("exportMemory", ExportMemory);
  add("importMemory", ImportMemory);
  add("exportDmabuf", ExportDmabuf);
  add("closeImport", [](const Call& call) { CCL_CHECK(cudaIpcCloseMemHandle(call.Handle(1))); });
  return exports;
}

}  // namespace

NODE_API_MODULE(ccl_cuda, Init)

}  // namespace ccl
