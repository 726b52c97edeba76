#include <sys/mman.h>

#include "call.h"

namespace ccl {
namespace {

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

// The pages belong to the buffer and not to CUDA, so that an array on them is safe to use whenever it can be reached.
Napi::Value NewPages(const Napi::CallbackInfo& info) {
  const auto bytes = static_cast<size_t>(info[0].As<Napi::Number>().Int64Value());
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw Napi::Error::New(info.Env(), "the host is out of memory");
  return Napi::ArrayBuffer::New(info.Env(), pages, bytes, [bytes](Napi::Env, void* data) { munmap(data, bytes); });
}

Napi::Value Pin(const Call& call) {
  auto pages = call[1].As<Napi::ArrayBuffer>();
  CCL_CHECK(cudaHostRegister(pages.Data(), pages.ByteLength(), cudaHostRegisterPortable | cudaHostRegisterMapped));
  void* pointer = nullptr;
  const cudaError_t status = cudaHostGetDevicePointer(&pointer, pages.Data(), 0);
  if (status != cudaSuccess) (void)cudaHostUnregister(pages.Data());
  Check(call.env, status, "cudaHostGetDevicePointer");
  return call.Of(pointer);
}

Napi::Value AllocationOf(const Call& call) {
  static const auto range = DriverFunction<decltype(cuMemGetAddressRange)>("cuMemGetAddressRange", 3020);
  static const auto attribute = DriverFunction<decltype(cuPointerGetAttribute)>("cuPointerGetAttribute", 4000);
  const auto pointer = reinterpret_cast<CUdeviceptr>(call.Handle(1));
  CUdeviceptr base = 0;
  size_t bytes = 0;
  unsigned long long id = 0;
  if (!range || !attribute || range(&base, &bytes, pointer) != CUDA_SUCCESS ||
      attribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, pointer) != CUDA_SUCCESS)
    return call.env.Undefined();
  auto allocation = Napi::Object::New(call.env);
  allocation.Set("base", call.Of(reinterpret_cast<void*>(base)));
  allocation.Set("bytes", static_cast<double>(bytes));
  allocation.Set("id", static_cast<double>(id));
  return allocation;
}

Napi::Value ExportMemory(const Call& call) {
  cudaIpcMemHandle_t handle;
  CCL_CHECK(cudaIpcGetMemHandle(&handle, call.Handle(1)));
  return BytesOf(call.env, handle);
}

Napi::Value ImportMemory(const Call& call) {
  void* pointer = nullptr;
  CCL_CHECK(cudaIpcOpenMemHandle(&pointer, IpcHandleOf<cudaIpcMemHandle_t>(call[1]), cudaIpcMemLazyEnablePeerAccess));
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

}  // namespace

void AddMemory(Napi::Object exports) {
  Add(exports, "freeBytes", FreeBytes);
  Add(exports, "malloc", Malloc);
  Add(exports, "free", [](const Call& call) { CCL_CHECK(cudaFree(call.Handle(1))); });
  Add(exports, "mallocPinned", MallocPinned);
  Add(exports, "freePinned", [](const Call& call) { CCL_CHECK(cudaFreeHost(call.Handle(1))); });
  exports.Set("newPages", Napi::Function::New<NewPages>(exports.Env()));
  Add(exports, "pin", Pin);
  Add(exports, "unpin",
      [](const Call& call) { CCL_CHECK(cudaHostUnregister(call[1].As<Napi::ArrayBuffer>().Data())); });
  Add(exports, "owns", Owns);
  Add(exports, "allocationOf", AllocationOf);
  Add(exports, "exportMemory", ExportMemory);
  Add(exports, "importMemory", ImportMemory);
  Add(exports, "closeImport", [](const Call& call) { CCL_CHECK(cudaIpcCloseMemHandle(call.Handle(1))); });
  Add(exports, "exportDmabuf", ExportDmabuf);
}

}  // namespace ccl
