// The engine for JavaScript. Only this folder knows Node-API. Its TypeScript face is src/native/addon.ts.
#include <napi.h>

#include <memory>

#include "addon/backing_store.h"
#include "addon/binding.h"
#include "addon/decode.h"
#include "addon/host.h"
#include "addon/rdma.h"
#include "links/shm.h"

namespace ccl {
namespace {

// Makes `owner` hold a value until it is collected, and returns where that is.
template <typename T>
T* Keep(Napi::Object owner, T value) {
  T* kept = new T(std::move(value));
  owner.AddFinalizer([](Napi::Env, T* dead) { delete dead; }, kept);
  return kept;
}

template <void (Host::*kMethod)(napi_value, napi_value), size_t kArguments>
napi_value Invoke(napi_env env, napi_callback_info info) try {
  void* host = nullptr;
  size_t count = kArguments;
  napi_value arguments[2] = {};
  napi_get_cb_info(env, info, kArguments > 0 ? &count : nullptr, kArguments > 0 ? arguments : nullptr, nullptr, &host);
  (static_cast<Host*>(host)->*kMethod)(arguments[0], arguments[1]);
  return nullptr;
} catch (const std::exception& error) {
  napi_throw_error(env, nullptr, error.what());
  return nullptr;
}

// Only typed arrays may be given to it.
napi_value InHeap(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value array = nullptr, result = nullptr;
  napi_get_cb_info(env, info, &count, &array, nullptr, nullptr);
  napi_get_boolean(env, IsInHeap(array), &result);
  return result;
}

Napi::Object BareFunction(Napi::Env env, napi_callback callback, void* data) {
  napi_value function = nullptr;
  NAPI_THROW_IF_FAILED(env, napi_create_function(env, "", 0, callback, data, &function));
  return {env, function};
}

Napi::Value AddressOf(const Napi::CallbackInfo& info) {
  void* data = nullptr;
  NAPI_THROW_IF_FAILED(info.Env(),
                       napi_get_typedarray_info(info.Env(), info[0], nullptr, nullptr, &data, nullptr, nullptr));
  return Napi::Number::New(info.Env(), AsNumber(data));
}

void Discard(const Napi::CallbackInfo& info) {
  void* data = nullptr;
  NAPI_THROW_IF_FAILED_VOID(info.Env(),
                            napi_get_typedarray_info(info.Env(), info[0], nullptr, nullptr, &data, nullptr, nullptr));
  DiscardPages(data, info[0].As<Napi::TypedArray>().ByteLength());
}

void MarkLosers(const Napi::CallbackInfo& info) {
  static const Variant& variant = *SupportedVariants()[0].variant;
  const auto dtype_at = [&](size_t place) { return static_cast<DType>(info[place].As<Napi::Number>().Uint32Value()); };
  void* data[3] = {};
  size_t count = 0;
  for (size_t array = 0; array < std::size(data); array++) {
    NAPI_THROW_IF_FAILED_VOID(info.Env(), napi_get_typedarray_info(info.Env(), info[2 + array], nullptr, &count,
                                                                   &data[array], nullptr, nullptr));
  }
  variant.mark_losers(dtype_at(0), data[0], data[1], dtype_at(1), data[2], count);
}

Napi::Value Compile(Host& host, const Napi::CallbackInfo& info) {
  const auto numbers = info[0].As<Napi::Float64Array>();
  auto program = std::make_shared<Program>(DecodeProgram({numbers.Data(), numbers.ElementLength()}));
  Complete(*program, host.engine().links());
  auto compiled = Napi::Object::New(info.Env());
  compiled.Set("address", AsNumber(Keep(compiled, std::move(program))));
  return compiled;
}

Napi::Value CreateEngine(const Napi::CallbackInfo& info) {
  using Info = const Napi::CallbackInfo&;
  const Napi::Env env = info.Env();
  const auto host = std::make_shared<Host>(env, info[0].As<Napi::Object>(), info[1].As<Napi::Function>());
  auto engine = Napi::Object::New(env);
  const auto add_bare = [&](const char* name, napi_callback callback) {
    const Napi::Object function = BareFunction(env, callback, host.get());
    Keep(function, host);
    engine.Set(name, function);
  };
  add_bare("start", Invoke<&Host::Start, 2>);
  add_bare("send", Invoke<&Host::Send, 1>);
  add_bare("poll", Invoke<&Host::Poll, 0>);
  add_bare("take", Invoke<&Host::Take, 1>);
  const auto add = [&](const char* name, auto body) { engine.Set(name, Napi::Function::New(env, body)); };
  add("compile", [host](Info call) { return Compile(*host, call); });
  add("park", [host](Info call) { host->Park(call[0], call[1], call[2].As<Napi::Number>()); });
  add("hold",
      [host](Info call) { return Napi::Boolean::New(call.Env(), host->Hold(call[0].As<Napi::Number>(), call[1])); });
  add("lastFault", [host](Info) { return host->LastFault(); });
  add("flush", [host](Info) { host->engine().Flush(); });
  add("rest", [host](Info) { host->engine().Rest(); });
  add("allocate",
      [host](Info call) { return host->Allocate(static_cast<size_t>(call[0].As<Napi::Number>().Int64Value())); });
  add("cancel", [host](Info) { host->Cancel(); });
  add("discard", [host](Info call) { host->engine().Discard(call[0].As<Napi::Number>().Uint32Value() % kQueues); });
  add("close", [host](Info) { host->Close(); });
  return engine;
}

Napi::Value NewSegment(const Napi::CallbackInfo& info) {
  const size_t ranks = info[0].As<Napi::Number>().Uint32Value();
  const auto file = std::make_shared<Descriptor>(CreateSegment(ranks, CapacityOf(info[1].As<Napi::Object>())));
  auto segment = Napi::Object::New(info.Env());
  segment.Set("fd", file->get());
  segment.Set("close", Napi::Function::New(info.Env(), [file](const Napi::CallbackInfo&) { *file = {}; }));
  return segment;
}

Napi::Value MapFile(const Napi::CallbackInfo& info) {
  const size_t bytes = info[1].As<Napi::Number>().Uint32Value();
  const auto mapping = std::make_shared<Mapping>(Descriptor::CopyOf(info[0].As<Napi::Number>()), 0, bytes);
  return Napi::ArrayBuffer::New(info.Env(), &mapping->as<std::byte>(), bytes, [mapping](Napi::Env, void*) {});
}

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  auto names = Napi::Array::New(env);
  for (const NamedVariant& supported : SupportedVariants()) names.Set(names.Length(), supported.name);
  exports.Set("simd", names);
  exports.Set("addressOf", Napi::Function::New<AddressOf>(env));
  exports.Set("discard", Napi::Function::New<Discard>(env));
  exports.Set("markLosers", Napi::Function::New<MarkLosers>(env));
  exports.Set("isInHeap", BareFunction(env, InHeap, nullptr));
  exports.Set("createSegment", Napi::Function::New(env, NewSegment));
  exports.Set("mapFile", FunctionOf(env, MapFile));
  exports.Set("createEngine", FunctionOf(env, CreateEngine));
  ExportRdma(env, exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(ccl, Init)

}  // namespace ccl
