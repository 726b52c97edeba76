#include "addon/host.h"

#include <sys/resource.h>

#include <string>

#include "addon/backing_store.h"
#include "addon/binding.h"
#include "addon/rdma.h"
#include "links/frame.h"
#include "links/shm.h"
#include "links/tcp.h"

namespace ccl {

constexpr size_t kStageBytes = 64;

// The start of the shared memory. The head of an outgoing envelope follows, then that of an incoming one, and then a
// call's table of blocks.
struct Shared {
  std::byte input_stage[kStageBytes], output_stage[kStageBytes], body_stage[kStageBytes];
  double program, byte_offset, spin_ms, input_bytes, output_bytes;
  int32_t outcome, call, fingerprint_low, fingerprint_high, dtypes[3], op, block_count, is_in_place, yields;
  int32_t peer, head_bytes, body_bytes, is_corked, is_new_shape, ticket, unused[5];
};
static_assert(sizeof(Shared) == 320);

namespace {

enum Outcome { kIdle, kBusy, kEnvelope, kEnded, kFailed };

void Require(bool holds) {
  if (!holds) throw std::invalid_argument("the engine was given a number that is out of range");
}

Clock::duration DurationOf(double ms) { return std::chrono::nanoseconds(static_cast<int64_t>(ms * 1e6)); }

size_t RanksOf(const Napi::Object& options) { return options.Get("peers").As<Napi::Array>().Length(); }

bool FlagAt(const Napi::Object& object, const char* name) { return object.Get(name).As<Napi::Boolean>().Value(); }

const Variant* VariantNamed(const std::string& name) {
  for (const NamedVariant& supported : SupportedVariants()) {
    if (name == supported.name) return supported.variant;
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
  const int64_t bytes = options.Get("lendableBytes").As<Napi::Number>().Int64Value();
  return segment && fits && bytes > 0 ? std::make_shared<Arena>(*segment, bytes) : nullptr;
}

Links LinksOf(const Napi::Object& options, std::shared_ptr<const Arena> arena, const Variant& loops) {
  const Capacity capacity = CapacityOf(options);
  const SegmentOwner self{static_cast<size_t>(IntegerAt(options, "rank")), SegmentAt(options), std::move(arena)};
  const auto peers = options.Get("peers").As<Napi::Array>();
  Links links(peers.Length());
  for (uint32_t rank = 0; rank < links.size(); rank++) {
    if (rank == self.rank) continue;
    if (peers.Get(rank).IsUndefined()) {
      links[rank] = TakeVerbsLink(options.Get("rdma").As<Napi::Object>(), rank, capacity);
      continue;
    }
    const auto peer = peers.Get(rank).As<Napi::Object>();
    Descriptor socket = Descriptor::CopyOf(IntegerAt(peer, "socket"));
    if (auto segment = SegmentAt(peer))
      links[rank] = MakeShmLink(std::move(socket), capacity, self, {rank, segment}, loops);
    else
      links[rank] = MakeTcpLink(std::move(socket), capacity, FlagAt(peer, "loopback"));
  }
  return links;
}

// It has room for each rank's count, and for two blocks of each rank beside the two that every table has.
size_t HeadBytesOf(const Napi::Object& options) { return kHeaderBytes + sizeof(uint64_t) * RanksOf(options); }
size_t TableLengthOf(const Napi::Object& options) { return 4 * (RanksOf(options) + 1); }

Napi::ArrayBuffer SharedBufferOf(const Napi::Object& options) {
  auto buffer = options.Get("shared").As<Napi::ArrayBuffer>();
  Require(buffer.ByteLength() == sizeof(Shared) + 2 * HeadBytesOf(options) + sizeof(double) * TableLengthOf(options));
  return buffer;
}

std::shared_ptr<Program>& ProgramAt(double address) {
  return *reinterpret_cast<std::shared_ptr<Program>*>(static_cast<intptr_t>(address));
}

}  // namespace

Host::Host(Napi::Env env, const Napi::Object& options, const Napi::Function& wake)
    : env_(env),
      variant_(*VariantNamed(options.Get("simd").As<Napi::String>())),
      buffer_(Napi::Persistent(SharedBufferOf(options))),
      head_bytes_(HeadBytesOf(options)),
      shared_(*static_cast<Shared*>(buffer_.Value().Data())),
      outgoing_head_(reinterpret_cast<std::byte*>(&shared_ + 1)),
      incoming_head_(outgoing_head_ + head_bytes_),
      blocks_(reinterpret_cast<double*>(incoming_head_ + head_bytes_), TableLengthOf(options)),
      arena_(ArenaOf(options)) {
  auto links = LinksOf(options, arena_, variant_);
  wake_ = Napi::ThreadSafeFunction::New(env, wake, "ccl", 0, 1);
  wake_.Unref(env);
  const Engine::Options engine_options{&variant_, CapacityOf(options).tile_bytes, FlagAt(options, "crowded"),
                                       DurationOf(options.Get("longestSpinMs").As<Napi::Number>())};
  engine_.emplace(std::move(links), engine_options, [this] { wake_.NonBlockingCall(); });
  // Hooks run last first, so the thread is joined while the function that it calls still exists.
  napi_add_env_cleanup_hook(env, OnCleanup, this);
}

void Host::Close() {
  if (!engine_) return;
  napi_remove_env_cleanup_hook(env_, OnCleanup, this);
  OnCleanup(this);
}

void Host::OnCleanup(void* self) {
  auto& host = *static_cast<Host*>(self);
  host.engine_.reset();
  host.arena_.reset();
  host.held_.clear();
  host.wake_.Release();
  host.buffer_.Reset();
}

Engine& Host::engine() {
  if (!engine_) throw std::logic_error("the engine has been closed");
  return *engine_;
}

// Asking Node-API for an array's length too would take as long again.
std::span<std::byte> Host::MemoryOf(napi_value array, double bytes, std::byte* stage) const {
  void* data = nullptr;
  if (napi_get_typedarray_info(env_, array, nullptr, nullptr, &data, nullptr, nullptr) != napi_ok)
    return {stage, stage ? kStageBytes : 0};
  return {static_cast<std::byte*>(data), data ? static_cast<size_t>(static_cast<int64_t>(bytes)) : 0};
}

const Kernels* Host::KernelsFor(DType dtype, int op) {
  if (op < 0) return nullptr;
  Require(op < kOps);
  auto& kernels = kernels_[static_cast<int>(dtype)][op];
  if (Kernels found; !kernels) {
    Require(variant_.find(dtype, static_cast<Op>(op), &found));
    kernels = found;
  }
  return &*kernels;
}

void Host::Start(napi_value input, napi_value output) {
  Engine& running = engine();
  Call& call = call_;
  call.number = static_cast<uint32_t>(shared_.call);
  if ((call.is_new_shape = std::exchange(shared_.is_new_shape, 0))) {
    for (size_t form = 0; form < call.dtypes.size(); form++) {
      Require(shared_.dtypes[form] >= 0 && shared_.dtypes[form] < kDTypes);
      call.dtypes[form] = static_cast<DType>(shared_.dtypes[form]);
    }
    call.fingerprint = uint64_t{static_cast<uint32_t>(shared_.fingerprint_high)} << 32 |
                       static_cast<uint32_t>(shared_.fingerprint_low);
    call.kernels = KernelsFor(call.dtypes[0], shared_.op);
    call.blocks = blocks_.first(std::min(2 * static_cast<size_t>(shared_.block_count), blocks_.size()));
    call.yields = shared_.yields;
  }
  Buffers& buffers = call.buffers;
  buffers.input = MemoryOf(input, shared_.input_bytes, shared_.input_stage);
  buffers.output = shared_.is_in_place ? buffers.input : MemoryOf(output, shared_.output_bytes, shared_.output_stage);
  buffers.is_staged = buffers.output.data() == shared_.input_stage || buffers.output.data() == shared_.output_stage;
  shared_.outcome = running.Start(*ProgramAt(shared_.program), call) ? kEnded : kBusy;
}

void Host::Park(const Napi::Value& input, const Napi::Value& output, uint32_t ticket) {
  Require(input.IsTypedArray() && output.IsTypedArray());
  engine().Park(ProgramAt(shared_.program),
                {MemoryOf(input, shared_.input_bytes, nullptr), MemoryOf(output, shared_.output_bytes, nullptr)},
                ticket);
}

void Host::Send(napi_value body, napi_value) {
  Engine& running = engine();
  const auto memory = MemoryOf(body, shared_.input_bytes, shared_.input_stage);
  const auto offset = static_cast<size_t>(static_cast<int64_t>(shared_.byte_offset));
  const auto head_bytes = static_cast<size_t>(shared_.head_bytes), bytes = static_cast<size_t>(shared_.body_bytes);
  Require(head_bytes <= head_bytes_ && offset <= memory.size() && bytes <= memory.size() - offset);
  running.Send(shared_.peer, {outgoing_head_, head_bytes}, memory.subspan(offset, bytes), shared_.is_corked);
}

void Host::Poll(napi_value, napi_value) {
  Engine& running = engine();
  Engine::Event event = running.Poll(DurationOf(shared_.spin_ms));
  if (const auto* arrival = std::get_if<Envelopes::Arrival>(&event)) {
    // A longer head has too many counts, which TypeScript finds from its header.
    memcpy(incoming_head_, arrival->head.data(), std::min(arrival->head.size(), head_bytes_));
    shared_.outcome = kEnvelope;
    shared_.peer = arrival->peer;
    shared_.head_bytes = static_cast<int32_t>(std::min(arrival->head.size(), head_bytes_));
    shared_.body_bytes = static_cast<int32_t>(arrival->body.size());
    if (arrival->body.size() <= kStageBytes)
      running.Take(*arrival, shared_.body_stage);
    else
      arrival_ = *arrival;
  } else if (auto* ending = std::get_if<Ending>(&event)) {
    shared_.outcome = ending->fault ? kFailed : kEnded;
    shared_.ticket = static_cast<int32_t>(ending->ticket);
    held_.erase(ending->ticket);
    fault_ = std::move(ending->fault);
  } else {
    shared_.outcome = std::holds_alternative<Engine::Busy>(event) ? kBusy : kIdle;
  }
}

// An offset of -1 drops the body.
void Host::Take(napi_value target, napi_value) {
  Engine& running = engine();
  const Envelopes::Arrival arrival = std::exchange(arrival_, std::nullopt).value();
  if (shared_.byte_offset < 0) return running.Take(arrival, nullptr);
  const auto memory = MemoryOf(target, shared_.output_bytes, nullptr);
  const auto offset = static_cast<size_t>(static_cast<int64_t>(shared_.byte_offset));
  const bool fits = offset <= memory.size() && arrival.body.size() <= memory.size() - offset;
  running.Take(arrival, fits ? memory.data() + offset : nullptr);
  Require(fits);
}

bool Host::Hold(uint32_t ticket, const Napi::Value& buffer) {
  if (!buffer.IsArrayBuffer()) return false;
  held_.emplace(ticket, ShareMemoryOf(static_cast<napi_value>(buffer)));
  return IsDetachable(static_cast<napi_value>(buffer));
}

Napi::Value Host::LastFault() const { return Describe(Napi::Object::New(env_), fault_.value()); }

Napi::Value Host::Allocate(size_t bytes) {
  std::byte* data = arena_ && bytes >= kLeastLentBytes ? arena_->Allocate(bytes) : nullptr;
  if (!data) return Napi::Env(env_).Undefined();
  return Napi::ArrayBuffer::New(env_, data, bytes,
                                [arena = arena_, data, bytes](Napi::Env, void*) { arena->Free(data, bytes); });
}

void Host::Cancel() {
  engine().Cancel();
  held_.clear();
}

}  // namespace ccl
