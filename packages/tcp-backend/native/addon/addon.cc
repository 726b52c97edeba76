// The engine for JavaScript. Only this folder knows Node-API. Its TypeScript face is src/native/addon.ts.
#include <napi.h>
#include <sched.h>
#include <sys/resource.h>

#include <map>
#include <memory>
#include <string>

#include "addon/backing_store.h"
#include "addon/binding.h"
#include "addon/decode.h"
#include "addon/messages.h"
#include "addon/rdma.h"
#include "executor/engine.h"
#include "links/shm.h"
#include "links/tcp.h"

namespace ccl {
namespace {

// The array through which start() takes its arguments and gives its outcome.
enum Register { kProgram, kCall, kInput, kOutput, kOutcome, kRegisters };

// The outcomes that are not tickets.
constexpr int32_t kDone = 0;
constexpr int32_t kDoneAndOverdue = -1;

template <typename T>
T* AsAddress(double number) {
  return reinterpret_cast<T*>(static_cast<intptr_t>(number));
}

// Makes `owner` hold a value until it is collected, and returns where that is.
template <typename T>
T* Keep(Napi::Object owner, T value) {
  T* kept = new T(std::move(value));
  owner.AddFinalizer([](Napi::Env, T* dead) { delete dead; }, kept);
  return kept;
}

bool FlagAt(const Napi::Object& object, const char* name) { return object.Get(name).As<Napi::Boolean>().Value(); }

const Variant& VariantNamed(const std::string& name) {
  for (const NamedVariant& supported : SupportedVariants()) {
    if (name == supported.name) return *supported.variant;
  }
  throw std::invalid_argument("this CPU cannot run the " + name + " kernels");
}

std::shared_ptr<const Descriptor> SegmentAt(const Napi::Object& owner) {
  const int fd = IntegerAt(owner, "segment");
  return fd < 0 ? nullptr : std::make_shared<const Descriptor>(Descriptor::CopyOf(fd));
}

// A process whose address space is limited does without one.
std::shared_ptr<Arena> ArenaOf(const Napi::Object& options) {
  const auto segment = SegmentAt(options);
  rlimit limit;
  const bool fits = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
  return segment && fits && FlagAt(options, "lends") ? std::make_shared<Arena>(*segment) : nullptr;
}

std::vector<std::unique_ptr<Link>> LinksOf(const Napi::Object& options, std::shared_ptr<const Arena> arena) {
  const Capacity capacity = CapacityOf(options);
  const SegmentOwner self{static_cast<size_t>(IntegerAt(options, "rank")), SegmentAt(options), std::move(arena)};
  const auto peers = options.Get("peers").As<Napi::Array>();
  std::vector<std::unique_ptr<Link>> links(peers.Length());
  for (uint32_t rank = 0; rank < links.size(); rank++) {
    if (rank == self.rank) continue;
    if (peers.Get(rank).IsUndefined()) {
      links[rank] = TakeVerbsLink(options.Get("rdma").As<Napi::Object>(), rank, capacity);
      continue;
    }
    const auto peer = peers.Get(rank).As<Napi::Object>();
    Descriptor socket = Descriptor::CopyOf(IntegerAt(peer, "socket"));
    if (auto segment = SegmentAt(peer))
      links[rank] = MakeShmLink(std::move(socket), capacity, self, {rank, segment});
    else
      links[rank] = MakeTcpLink(std::move(socket), capacity, FlagAt(peer, "loopback"));
  }
  return links;
}

// An engine and its way back to JavaScript. The engine's functions share it, and find it stopped after close().
class Host {
 public:
  Host(Napi::Env env, const Napi::Object& options, const Napi::Function& report)
      : env_(env),
        variant_(VariantNamed(options.Get("simd").As<Napi::String>())),
        array_(Napi::Persistent(Napi::Float64Array::New(env, kRegisters))),
        registers_(array_.Value().Data()),
        arena_(ArenaOf(options)) {
    auto links = LinksOf(options, arena_);
    report_ = Napi::ThreadSafeFunction::New(env, report, "ccl", 0, 1);
    report_.Unref(env);
    const Engine::Options engine_options{&variant_, FlagAt(options, "crowded"), FlagAt(options, "sharesThread")};
    engine_.emplace(std::move(links), engine_options, [this](uint32_t ticket, auto fault) { Report(ticket, fault); });
    // Hooks run last first, so the thread is joined while the function that it calls still exists.
    napi_add_env_cleanup_hook(env, OnCleanup, this);
  }

  ~Host() { Close(); }

  void Close() {
    if (!engine_) return;
    napi_remove_env_cleanup_hook(env_, OnCleanup, this);
    OnCleanup(this);
  }

  Engine& engine() {
    if (!engine_) throw std::logic_error("the engine has been closed");
    return *engine_;
  }

  const Variant& variant() const { return variant_; }

  Napi::Value registers() const { return array_.Value(); }

  void Start() {
    Engine& running = engine();
    const Call call{static_cast<uint32_t>(static_cast<int64_t>(registers_[kCall])),
                    AsAddress<std::byte>(registers_[kInput]), AsAddress<std::byte>(registers_[kOutput])};
    const auto outcome = running.Start(*AsAddress<std::shared_ptr<Program>>(registers_[kProgram]), call, next_ticket_);
    if (outcome == Engine::Outcome::kHandedOver)
      registers_[kOutcome] = std::exchange(next_ticket_, next_ticket_ % INT32_MAX + 1);
    else
      registers_[kOutcome] = outcome == Engine::Outcome::kDone ? kDone : kDoneAndOverdue;
  }

  // Keeps a buffer's memory for the call with this ticket, and says whether the buffer can be transferred.
  bool Hold(uint32_t ticket, const Napi::Value& buffer) {
    if (!buffer.IsArrayBuffer()) return false;
    held_.emplace(ticket, ShareMemoryOf(static_cast<napi_value>(buffer)));
    return IsDetachable(static_cast<napi_value>(buffer));
  }

  void Release(uint32_t ticket) { held_.erase(ticket); }

  // The buffer outlives the engine if it must.
  Napi::Value Allocate(size_t bytes) {
    std::byte* data = arena_ && bytes >= kLeastLentBytes ? arena_->Allocate(bytes) : nullptr;
    if (!data) return Napi::Env(env_).Undefined();
    return Napi::ArrayBuffer::New(env_, data, bytes,
                                  [arena = arena_, data, bytes](Napi::Env, void*) { arena->Free(data, bytes); });
  }

  void Cancel() {
    engine().Cancel();
    held_.clear();
  }

 private:
  static void OnCleanup(void* self) {
    auto& host = *static_cast<Host*>(self);
    host.engine_.reset();
    host.arena_.reset();
    host.held_.clear();
    host.report_.Release();
    host.array_.Reset();
  }

  void Report(uint32_t ticket, const std::optional<Fault>& fault) {
    report_.NonBlockingCall([ticket, fault](Napi::Env env, Napi::Function report) {
      const Napi::Value details = fault ? Describe(Napi::Object::New(env), *fault) : env.Undefined();
      report.Call({Napi::Number::New(env, ticket), details});
    });
  }

  const napi_env env_;
  const Variant& variant_;
  Napi::Reference<Napi::Float64Array> array_;
  double* const registers_;
  std::shared_ptr<Arena> arena_;
  Napi::ThreadSafeFunction report_;
  std::multimap<uint32_t, std::shared_ptr<void>> held_;
  std::optional<Engine> engine_;
  uint32_t next_ticket_ = 1;
};

// Finding an array's memory would be a third of a small call, so it is done once.
Napi::Value AddressOf(const Napi::CallbackInfo& info) {
  void* data = nullptr;
  NAPI_THROW_IF_FAILED(info.Env(),
                       napi_get_typedarray_info(info.Env(), info[0], nullptr, nullptr, &data, nullptr, nullptr));
  return Napi::Number::New(info.Env(), AsNumber(data));
}

// start(). It is on the path of every call, so it uses the C interface and has its arguments in an array.
napi_value Start(napi_env env, napi_callback_info info) try {
  void* host = nullptr;
  napi_get_cb_info(env, info, nullptr, nullptr, nullptr, &host);
  static_cast<Host*>(host)->Start();
  return nullptr;
} catch (const std::exception& error) {
  napi_throw_error(env, nullptr, error.what());
  return nullptr;
}

Napi::Value Bind(Host& host, const Napi::CallbackInfo& info) {
  const auto numbers = info[0].As<Napi::Float64Array>();
  bool lossless = false;
  const uint64_t fingerprint = info[1].As<Napi::BigInt>().Uint64Value(&lossless);
  auto program =
      std::make_shared<Program>(DecodeProgram({numbers.Data(), numbers.ElementLength()}, fingerprint, host.variant()));
  host.engine().Bind(*program);
  auto bound = Napi::Object::New(info.Env());
  bound.Set("inputBytes", program->input_bytes);
  bound.Set("outputBytes", program->output_bytes);
  bound.Set("address", AsNumber(Keep(bound, std::move(program))));
  return bound;
}

Napi::Value CreateEngine(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto host = std::make_shared<Host>(env, info[0].As<Napi::Object>(), info[1].As<Napi::Function>());
  napi_value start = nullptr;
  NAPI_THROW_IF_FAILED(env, napi_create_function(env, "start", NAPI_AUTO_LENGTH, Start, host.get(), &start));
  Keep(Napi::Object(env, start), host);
  auto engine = Napi::Object::New(env);
  engine.Set("start", start);
  engine.Set("registers", host->registers());
  engine.Set("bind", Napi::Function::New(env, [host](const Napi::CallbackInfo& call) { return Bind(*host, call); }));
  engine.Set("cancel", Napi::Function::New(env, [host](const Napi::CallbackInfo&) { host->Cancel(); }));
  engine.Set("hold", Napi::Function::New(env, [host](const Napi::CallbackInfo& call) {
               return Napi::Boolean::New(call.Env(), host->Hold(call[0].As<Napi::Number>(), call[1]));
             }));
  engine.Set("release", Napi::Function::New(env, [host](const Napi::CallbackInfo& call) {
               host->Release(call[0].As<Napi::Number>());
             }));
  engine.Set("allocate", Napi::Function::New(env, [host](const Napi::CallbackInfo& call) {
               return host->Allocate(static_cast<size_t>(call[0].As<Napi::Number>().Int64Value()));
             }));
  engine.Set("close", Napi::Function::New(env, [host](const Napi::CallbackInfo&) { host->Close(); }));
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

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  auto names = Napi::Array::New(env);
  for (const NamedVariant& supported : SupportedVariants()) names.Set(names.Length(), supported.name);
  exports.Set("simd", names);
  exports.Set("addressOf", Napi::Function::New<AddressOf>(env));
  exports.Set("yieldCore", Napi::Function::New(env, [](const Napi::CallbackInfo&) { sched_yield(); }));
  exports.Set("createSegment", Napi::Function::New(env, NewSegment));
  exports.Set("createEngine", FunctionOf(env, CreateEngine));
  ExportMessages(env, exports);
  ExportRdma(env, exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(ccl, Init)

}  // namespace ccl
