#include "links/verbs.h"

#include <endian.h>

#include <unordered_map>

#include "links/frame.h"

namespace ccl {
namespace {

using verbs::Connection;
using verbs::Place;
using verbs::Slab;
using verbs::Verb;

// If these run out while a rank is in no call, its peer's adapter tries again until it is.
constexpr uint32_t kReceives = 128;

// An immediate is a notice and the number of the queue that it concerns.
enum Notice : uint32_t { kTile, kCredit, kOffer, kRequest };
// Its ring is made only once the writer asks for it, since the reader cannot tell who will send to it.
constexpr uint32_t kEnvelopeQueue = kQueues;
constexpr uint32_t kQueueBits = 24;

constexpr uint32_t Immediate(Notice notice, uint32_t queue) { return notice << kQueueBits | queue; }

// A slot starts with a frame header, padded so that its tile starts on a cache line.
constexpr size_t kSlotHeadBytes = kCacheLine;
static_assert(kHeaderBytes <= kSlotHeadBytes);

void Require(bool holds, const char* otherwise) {
  if (!holds) throw Fault{"PROTOCOL", otherwise};
}

class VerbsLink final : public Link {
  // The ring is followed by the offer, which the adapter may read at any time.
  struct Incoming final : Inbox {
    Incoming(VerbsLink& link, uint32_t queue)
        : link(link),
          queue(queue),
          ring(link.device(), link.RingBytes(queue) + sizeof(Place), IBV_ACCESS_REMOTE_WRITE) {
      *reinterpret_cast<Place*>(ring.data() + link.RingBytes(queue)) = ring.remote();
    }

    const Tile* Peek(const Label&, std::byte*) override {
      if (read == arrived) return nullptr;
      const std::byte* slot = ring.data() + link.SlotOffset(queue, read);
      tile = {DecodeHeader(slot, link.TileBytes(queue)).label, slot + kSlotHeadBytes};
      return &tile;
    }

    void Release() override {
      if (++read % link.credit_slots() == 0) link.Submit({Verb::kSend, {}, {}, 0, Immediate(kCredit, queue)});
    }

    VerbsLink& link;
    const uint32_t queue;
    const Slab ring;
    uint64_t arrived = 0, read = 0;
    Tile tile{};
  };

  // A slot is free again once the reader has released its copy and the adapter has finished with this one.
  struct Outgoing final : Outbox {
    Outgoing(VerbsLink& link, uint32_t queue) : link(link), queue(queue) {}

    bool Ready(size_t) override {
      return offer && !link.broken_ && written - std::min(credited, completed) < link.capacity_.slots;
    }

    std::byte* Reserve(size_t) override { return ring->data() + link.SlotOffset(queue, written) + kSlotHeadBytes; }

    void Commit(const Label& label) override {
      const size_t offset = link.SlotOffset(queue, written++);
      EncodeHeader({FrameKind::kData, queue % kQueues, label}, ring->data() + offset);
      link.tiles_posted_++;
      link.Submit({Verb::kWrite, ring->local() + offset, *offer + offset, kSlotHeadBytes + label.bytes,
                   Immediate(kTile, queue), queue + uint64_t{1}});
    }

    VerbsLink& link;
    const uint32_t queue;
    std::optional<Slab> ring;
    std::optional<Place> offer;
    uint64_t written = 0, credited = 0, completed = 0;
  };

 public:
  VerbsLink(std::unique_ptr<Connection> connection, Capacity capacity)
      : capacity_(capacity),
        offers_(connection->completions().device(), kReceives * sizeof(Place), 0),
        connection_(std::move(connection)) {
    for (uint64_t index = 0; index < kReceives; index++) Expect(index);
  }

  Incoming& In(uint32_t queue) override {
    const auto [entry, is_new] = incoming_.try_emplace(queue, *this, queue);
    Incoming& inbox = entry->second;
    if (is_new)
      Submit({Verb::kSend, inbox.ring.local() + RingBytes(queue), {}, sizeof(Place), Immediate(kOffer, queue)});
    return inbox;
  }

  Outgoing& Out(uint32_t queue) override {
    Outgoing& outbox = OutgoingAt(queue);
    if (!outbox.ring) outbox.ring.emplace(device(), RingBytes(queue), 0);
    return outbox;
  }

  const Tile* PeekEnvelope() override { return envelopes_in_ ? envelopes_in_->Peek({}, nullptr) : nullptr; }
  void ReleaseEnvelope() override { envelopes_in_->Release(); }

  bool SendEnvelope(Bytes head, Bytes body) override {
    if (!envelopes_out_) {
      envelopes_out_ = &Out(kEnvelopeQueue);
      Submit({Verb::kSend, {}, {}, 0, Immediate(kRequest, kEnvelopeQueue)});
    }
    const size_t bytes = head.size() + body.size();
    if (!envelopes_out_->Ready(bytes)) return false;
    std::ranges::copy(body, std::ranges::copy(head, envelopes_out_->Reserve(bytes)).out);
    envelopes_out_->Commit({0, 0, DType::kU8, bytes});
    return true;
  }

  bool Read() override { return Poll(); }

  // A peer that has closed refuses the last credits, which harms no call. A tile that did not arrive does.
  bool Pump() override {
    const bool moved = Poll();
    if (broken_ && !Drained()) throw cause_;
    return moved;
  }

  bool Drained() const override { return tiles_completed_ == tiles_posted_ || tiles_abandoned_ == tiles_posted_; }
  void Abandon() override { tiles_abandoned_ = tiles_posted_; }

  void Discard(uint32_t queue) override {
    if (const auto entry = incoming_.find(queue); entry != incoming_.end()) entry->second.Drain();
  }

  pollfd Watch() const override { return {broken_ ? -1 : connection_->completions().descriptor(), POLLIN, 0}; }

  void OnReady() override {
    connection_->completions().Acknowledge();
    Poll();
  }

  void SetSleeping(bool sleeping) override {
    if (!sleeping) return;
    Guard([this] { connection_->completions().Arm(); });
    Poll();
  }

 private:
  const std::shared_ptr<const verbs::Device>& device() const { return connection_->completions().device(); }
  size_t TileBytes(uint32_t queue) const { return queue == kEnvelopeQueue ? kMostEnvelopeBytes : capacity_.tile_bytes; }
  size_t RingBytes(uint32_t queue) const { return capacity_.slots * (kSlotHeadBytes + TileBytes(queue)); }
  size_t credit_slots() const { return capacity_.slots / 2; }
  size_t SlotOffset(uint32_t queue, uint64_t tile) const {
    return tile % capacity_.slots * (kSlotHeadBytes + TileBytes(queue));
  }

  Outgoing& OutgoingAt(uint32_t queue) { return outgoing_.try_emplace(queue, *this, queue).first->second; }

  // What goes wrong breaks the link, and is the concern only of the calls that need it.
  template <typename Action>
  void Guard(Action action) try {
    if (!broken_) action();
  } catch (Fault& fault) {
    broken_ = true;
    cause_ = std::move(fault);
  }

  void Submit(const verbs::Request& request) {
    Guard([&] { connection_->Submit(request); });
  }

  void Expect(uint64_t index) { connection_->Receive(offers_.local() + index * sizeof(Place), sizeof(Place), index); }

  bool Poll() {
    bool moved = false;
    Guard([&] {
      for (std::span<const ibv_wc> polled; !(polled = connection_->completions().Poll()).empty();) {
        moved = true;
        for (const ibv_wc& completion : polled) Complete(completion);
      }
    });
    return moved;
  }

  void Complete(const ibv_wc& completion) {
    if (completion.status != IBV_WC_SUCCESS) throw device()->FaultOf(completion.status);
    const uint64_t id = completion.wr_id & ~Connection::kReceived;
    if (id != completion.wr_id) {
      Hear(be32toh(completion.imm_data), offers_.data() + id * sizeof(Place));
      return Expect(id);
    }
    if (id > 0) {
      OutgoingAt(static_cast<uint32_t>(id - 1)).completed++;
      tiles_completed_++;
    }
    connection_->Retire();
  }

  void Hear(uint32_t immediate, const std::byte* payload) {
    const uint32_t notice = immediate >> kQueueBits, queue = immediate % (1 << kQueueBits);
    Require(notice <= kRequest && queue <= kEnvelopeQueue, "an RDMA message is for an unknown queue");
    if (notice == kRequest) {
      envelopes_in_ = &In(kEnvelopeQueue);
      return;
    }
    if (notice == kTile) {
      const auto entry = incoming_.find(queue);
      Require(entry != incoming_.end() && ++entry->second.arrived - entry->second.read <= capacity_.slots,
              "a tile came without credit");
      return;
    }
    Outgoing& outbox = OutgoingAt(queue);
    if (notice == kOffer)
      outbox.offer = *reinterpret_cast<const Place*>(payload);
    else
      Require((outbox.credited += credit_slots()) <= outbox.written, "a credit is for more than was sent");
  }

  const Capacity capacity_;
  const Slab offers_;
  std::unordered_map<uint32_t, Incoming> incoming_;
  std::unordered_map<uint32_t, Outgoing> outgoing_;
  Incoming* envelopes_in_ = nullptr;
  Outgoing* envelopes_out_ = nullptr;
  uint64_t tiles_posted_ = 0, tiles_completed_ = 0, tiles_abandoned_ = 0;
  // Last, so that it ends before the memory that it uses.
  const std::unique_ptr<Connection> connection_;
};

}  // namespace

std::unique_ptr<Connection> NewLinkConnection(std::shared_ptr<const verbs::Device> device) {
  auto completions = std::make_shared<verbs::Completions>(std::move(device), Connection::kDepth + kReceives);
  return std::make_unique<Connection>(std::move(completions), kReceives);
}

std::unique_ptr<Link> MakeVerbsLink(std::unique_ptr<Connection> connection, Capacity capacity) {
  return std::make_unique<VerbsLink>(std::move(connection), capacity);
}

}  // namespace ccl
