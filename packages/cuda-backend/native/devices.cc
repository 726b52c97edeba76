#include <sched.h>

#include "call.h"

namespace ccl {
namespace {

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
    Check(call.env, status, "cudaDeviceEnablePeerAccess");
  return Napi::Boolean::New(call.env, can && status != cudaErrorTooManyPeers);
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

}  // namespace

void AddDevices(Napi::Object exports) {
  exports.Set("probe", Napi::Function::New<Probe>(exports.Env()));
  exports.Set("bindThread", Napi::Function::New<BindThread>(exports.Env()));
  exports.Set("busId", Napi::Function::New<BusId>(exports.Env()));
  Add(exports, "enablePeerAccess", EnablePeerAccess);
}

}  // namespace ccl
