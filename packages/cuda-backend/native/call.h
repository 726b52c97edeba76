// What the addon's functions share. Their TypeScript face is src/driver.ts, which says what each does.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <napi.h>

#include <cstring>
#include <string>

namespace ccl {

// A function that only the driver has, as it was in a version of CUDA, or null.
template <typename Function>
Function* DriverFunction(const char* name, unsigned version) {
  void* found = nullptr;
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault, nullptr);
  return status == cudaSuccess ? reinterpret_cast<Function*>(found) : nullptr;
}

// The runtime also remembers a failure for cudaGetLastError, where other code would take it for its own.
inline void Check(Napi::Env env, cudaError_t status, const char* expression) {
  if (status == cudaSuccess) return;
  (void)cudaGetLastError();
  const std::string call = expression;
  throw Napi::Error::New(
      env, call.substr(0, call.find('(')) + ": " + cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + ")");
}

#define CCL_CHECK(expression) ::ccl::Check(call.env, expression, #expression)

// Makes a device current only for as long as it lives, since other code on this thread may be using another.
class OnDevice {
 public:
  OnDevice(Napi::Env env, int device) : env(env), device(device) {
    // A thread that has used no device would get a context on device 0 by going back to it. The runtime's own query
    // says 0 either way.
    static const auto current = DriverFunction<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent", 4000);
    CUcontext context = nullptr;
    if (current && current(&context) == CUDA_SUCCESS && context) Check(env, cudaGetDevice(&previous_), "cudaGetDevice");
    if (previous_ != device) Check(env, cudaSetDevice(device), "cudaSetDevice");
  }

  OnDevice(const OnDevice&) = delete;

  ~OnDevice() {
    if (previous_ >= 0 && previous_ != device && cudaSetDevice(previous_) != cudaSuccess) (void)cudaGetLastError();
  }

  const Napi::Env env;
  const int device;

 private:
  int previous_ = -1;
};

template <typename T = void*>
T HandleOf(Napi::Value value) {
  bool lossless = false;
  return reinterpret_cast<T>(value.As<Napi::BigInt>().Uint64Value(&lossless));
}

inline Napi::Value ValueOf(Napi::Env env, const void* handle) {
  return Napi::BigInt::New(env, reinterpret_cast<uint64_t>(handle));
}

// One call from JavaScript, whose first argument is a device.
class Call : public OnDevice {
 public:
  explicit Call(const Napi::CallbackInfo& info) : OnDevice(info.Env(), info[0].As<Napi::Number>()), info_(info) {}

  int Integer(size_t index) const { return info_[index].As<Napi::Number>().Int32Value(); }
  size_t Size(size_t index) const { return static_cast<size_t>(info_[index].As<Napi::Number>().Int64Value()); }
  Napi::Value operator[](size_t index) const { return info_[index]; }

  template <typename T = void*>
  T Handle(size_t index) const {
    return HandleOf<T>(info_[index]);
  }

  Napi::Value Of(const void* handle) const { return ValueOf(env, handle); }

 private:
  const Napi::CallbackInfo& info_;
};

// Exports a function of a Call.
template <typename Body>
void Add(Napi::Object exports, const char* name, Body body) {
  exports.Set(name,
              Napi::Function::New(exports.Env(), [body](const Napi::CallbackInfo& info) { return body(Call(info)); }));
}

// Each adds one file's functions.
void AddDevices(Napi::Object exports);
void AddMemory(Napi::Object exports);
void AddStreams(Napi::Object exports);
void AddTensors(Napi::Object exports);

inline void AddAll(Napi::Object exports) {
  for (const auto add : {AddDevices, AddMemory, AddStreams, AddTensors}) add(exports);
}

// The handles of CUDA's IPC travel as their bytes.
template <typename Handle>
Napi::Value BytesOf(Napi::Env env, const Handle& handle) {
  return Napi::Buffer<char>::Copy(env, handle.reserved, sizeof handle);
}

template <typename Handle>
Handle IpcHandleOf(Napi::Value value) {
  Handle handle;
  const auto bytes = value.As<Napi::Uint8Array>();
  if (bytes.ByteLength() != sizeof handle) throw Napi::Error::New(value.Env(), "an IPC handle has the wrong length");
  memcpy(&handle, bytes.Data(), sizeof handle);
  return handle;
}

}  // namespace ccl
