// An engine as JavaScript drives it. Passing numbers through Node-API would take longer than a small call does, so
// they go through memory that both sides hold. src/native/shared.ts has the same layout.
#pragma once

#include <napi.h>

#include <map>
#include <memory>
#include <optional>

#include "executor/engine.h"
#include "links/arena.h"

namespace ccl {

class Host {
 public:
  Host(Napi::Env env, const Napi::Object& options, const Napi::Function& wake);
  ~Host() { Close(); }

  // These are on the path of every call, so they use the C interface. Each argument is a typed array, or undefined
  // where a stage stands in for it.
  void Start(napi_value input, napi_value output);
  void Send(napi_value body, napi_value);
  void Poll(napi_value, napi_value);
  void Take(napi_value target, napi_value);

  // Follows a Start that was not done.
  void Park(const Napi::Value& input, const Napi::Value& output, uint32_t ticket);
  // Keeps a buffer's memory for the call with this ticket, and says whether the buffer can be transferred.
  bool Hold(uint32_t ticket, const Napi::Value& buffer);
  // That of the Ending that Poll last gave.
  Napi::Value LastFault() const;
  // The buffer outlives the engine if it must.
  Napi::Value Allocate(size_t bytes);
  void Cancel();
  // The engine's functions share the host, and find it stopped after this.
  void Close();

  Engine& engine();

 private:
  static void OnCleanup(void* self);
  std::span<std::byte> MemoryOf(napi_value array, double bytes, std::byte* stage) const;
  const Kernels* KernelsFor(DType dtype, int op);

  const napi_env env_;
  const Variant& variant_;
  Napi::Reference<Napi::ArrayBuffer> buffer_;
  const size_t head_bytes_;
  struct Shared& shared_;
  std::byte *const outgoing_head_, *const incoming_head_;
  const std::span<const double> blocks_;
  std::optional<Kernels> kernels_[kDTypes][kOps];
  std::optional<Envelopes::Arrival> arrival_;  // What Poll last gave, until it is taken.
  std::optional<Fault> fault_;
  Call call_{};
  std::shared_ptr<Arena> arena_;
  Napi::ThreadSafeFunction wake_;
  std::multimap<uint32_t, std::shared_ptr<void>> held_;
  std::optional<Engine> engine_;
};

}  // namespace ccl
