// The stand-in's addon: all of the real one's functions, and the controls that src/index.ts describes.
#include "call.h"
#include "runtime.h"

namespace stand_in {
namespace {

using ccl::HandleOf, ccl::ValueOf;
using Info = const Napi::CallbackInfo&;
using Owner = Napi::External<std::shared_ptr<Runtime>>;

std::vector<void*> deleted;

void NoteDeletion(void* tensor) { deleted.push_back(tensor); }

template <typename Items, typename Convert>
Napi::Array ArrayOf(Napi::Env env, const Items& items, Convert convert) {
  auto array = Napi::Array::New(env);
  for (const auto& item : items) array.Set(array.Length(), convert(item));
  return array;
}

Napi::Value NewRuntime(Info info) {
  const auto given = info[0].As<Napi::Object>();
  const auto number = [&](const char* name) { return given.Get(name).As<Napi::Number>(); };
  Options options{number("devices"),
                  number("firstDevice"),
                  given.Get("peerAccess").ToBoolean(),
                  given.Get("ipc").ToBoolean(),
                  static_cast<size_t>(number("memoryBytes").Int64Value()),
                  {}};
  const auto schedule = given.Get("schedule").As<Napi::Array>();
  for (uint32_t i = 0; i < schedule.Length(); i++) options.schedule.push_back(schedule.Get(i).As<Napi::Number>());
  return Owner::New(info.Env(), new auto(std::make_shared<Runtime>(options)),
                    [](Napi::Env, std::shared_ptr<Runtime>* runtime) { delete runtime; });
}

Napi::Value CountsOf(Info info, Runtime& runtime) {
  auto counts = Napi::Object::New(info.Env());
  counts.Set("launches", runtime.counts.launches);
  counts.Set("graphLaunches", runtime.counts.graph_launches);
  counts.Set("hostWaits", runtime.counts.host_waits);
  counts.Set("peerBytes", runtime.counts.peer_bytes);
  counts.Set("hostBytes", runtime.counts.host_bytes);
  counts.Set("imports", runtime.counts.imports);
  counts.Set("contexts", ArrayOf(info.Env(), runtime.contexts, std::identity()));
  return counts;
}

Napi::Value Live(Info info, Runtime& runtime) {
  constexpr const char* kKinds[] = {"device memory", "pinned memory", "pinned array", "import"};
  std::vector<const char*> kinds;
  for (const auto& [base, region] : runtime.memory.regions()) kinds.push_back(kKinds[region.kind]);
  kinds.insert(kinds.end(), runtime.streams.size(), "stream");
  kinds.insert(kinds.end(), runtime.events.size(), "event");
  kinds.insert(kinds.end(), runtime.graphs.size(), "graph");
  return ArrayOf(info.Env(), kinds, std::identity());
}

Stream& StreamOf(Info info, Runtime& runtime) {
  return runtime.streams.at(reinterpret_cast<uintptr_t>(HandleOf(info[0])));
}

void Pause(Info info, Runtime& runtime) {
  Stream& stream = StreamOf(info, runtime);
  stream.is_paused = std::make_shared<bool>(true);
  stream.last = runtime.scheduler.Add({stream.last}, {}, [is_paused = stream.is_paused] { return !*is_paused; });
}

Napi::Value MallocUnshareable(Info info, Runtime& runtime) {
  Region& region =
      runtime.memory.Allocate(Region::kDevice, info[0].As<Napi::Number>(), info[1].As<Napi::Number>().Uint32Value());
  region.is_shareable = false;
  return ValueOf(info.Env(), region.base);
}

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  ccl::AddAll(exports);
  const auto add = [&](const char* name, auto body) { exports.Set(name, Napi::Function::New(env, body)); };
  const auto add_locked = [&](const char* name, auto body) {
    add(name, [body](Info info) {
      const std::lock_guard lock(Runtime::current->mutex);
      return body(info, *Runtime::current);
    });
  };
  add("newRuntime", NewRuntime);
  add("select", [](Info info) { Runtime::current = *info[0].As<Owner>().Data(); });
  add_locked("counts", CountsOf);
  add_locked("live", Live);
  add_locked("violations",
             [](Info info, Runtime& runtime) { return ArrayOf(info.Env(), runtime.violations, std::identity()); });
  add_locked("pause", Pause);
  add_locked("resume", [](Info info, Runtime& runtime) { *StreamOf(info, runtime).is_paused = false; });
  add_locked("mallocUnshareable", MallocUnshareable);
  add("addressOf", [](Info info) { return ValueOf(info.Env(), info[0].As<Napi::ArrayBuffer>().Data()); });
  add("peek", [](Info info) {
    return Napi::Buffer<char>::Copy(info.Env(), HandleOf<char*>(info[0]), info[1].As<Napi::Number>().Uint32Value());
  });
  add("deleter", [](Info info) { return ValueOf(info.Env(), reinterpret_cast<void*>(NoteDeletion)); });
  add("deleted", [](Info info) {
    return ArrayOf(info.Env(), deleted, [&](void* tensor) { return ValueOf(info.Env(), tensor); });
  });
  add("invoke", [](Info info) { HandleOf<void (*)(void*)>(info[0])(HandleOf(info[1])); });
  return exports;
}

}  // namespace

NODE_API_MODULE(stand_in, Init)

}  // namespace stand_in
