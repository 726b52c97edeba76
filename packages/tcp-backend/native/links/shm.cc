#include "links/shm.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <system_error>
#include <unordered_map>

#include "links/shm_queue.h"

namespace ccl {
namespace {

using namespace shm;

class ShmLink final : public Link {
 public:
  ShmLink(Descriptor socket, Capacity capacity, SegmentOwner self, SegmentOwner peer, const Variant& loops)
      : socket_(std::move(socket)),
        capacity_(capacity),
        ends_(std::move(self), std::move(peer), capacity, loops),
        envelopes_in_(ends_, kEnvelopeQueue, capacity) {}

  ~ShmLink() override { Abandon(); }

  Incoming& In(uint32_t queue) override { return incoming_.try_emplace(queue, ends_, queue, capacity_).first->second; }
  Outgoing& Out(uint32_t queue) override { return outgoing_.try_emplace(queue, ends_, queue, capacity_).first->second; }

  const Tile* PeekEnvelope() override { return envelopes_in_.PeekEnvelope(); }
  void ReleaseEnvelope() override { envelopes_in_.ReleaseEnvelope(); }

  bool SendEnvelope(Bytes head, Bytes body) override {
    if (!envelopes_out_) envelopes_out_.emplace(ends_, kEnvelopeQueue, capacity_);
    return envelopes_out_->SendEnvelope(head, body);
  }

  bool Buffers() const override { return false; }

  void SetCore(int core) override { ends_.own_head().core.store(core + 1, std::memory_order_relaxed); }
  int PeerCore() const override { return ends_.peer_head().core.load(std::memory_order_relaxed) - 1; }

  // A fence here would wait for the peer's cache, for a third of a small call. Without one, a peer that is just falling
  // asleep can miss both the news and the nudge, which is why the engine's first sleep is short.
  void Nudge() override {
    if (!std::exchange(ends_.news, false)) return;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    auto& sleeping = ends_.peer_head().sleeping;
    if (sleeping.load(std::memory_order_relaxed) && sleeping.exchange(0))
      send(socket_.get(), "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
  }

  void SetSleeping(bool sleeping) override {
    ends_.own_head().sleeping.store(sleeping, std::memory_order_relaxed);
    if (sleeping) std::atomic_thread_fence(std::memory_order_seq_cst);
  }

  void Abandon() override { ends_.own_head().recalls.fetch_add(1); }

  // A queue that was never read is looked at through the file, since mapping it would make its pages.
  void Discard(uint32_t queue) override {
    const int segment = ends_.self.segment->get();
    const auto start = static_cast<off_t>(QueueOffset(capacity_, ends_.peer.rank, queue));
    uint32_t sequence = 0;
    if (!incoming_.contains(queue) && (pread(segment, &sequence, sizeof sequence, start) <= 0 || sequence == 0)) return;
    // The cells stay, since both ends go on counting from where they are.
    const Shape shape = ShapeOf(capacity_, queue);
    fallocate(segment, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start + static_cast<off_t>(shape.RingOffset()),
              static_cast<off_t>(shape.ring_bytes));
    In(queue).Drain();
  }

  pollfd Watch() const override { return {broken_ ? -1 : socket_.get(), POLLIN, 0}; }

  void OnReady() override {
    char nudges[64];
    const ssize_t result = recv(socket_.get(), nudges, sizeof nudges, MSG_DONTWAIT);
    broken_ = result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR);
  }

 private:
  const Descriptor socket_;
  const Capacity capacity_;
  Ends ends_;
  Incoming envelopes_in_;
  std::optional<Outgoing> envelopes_out_;
  std::unordered_map<uint32_t, Incoming> incoming_;
  std::unordered_map<uint32_t, Outgoing> outgoing_;
};

}  // namespace

Descriptor CreateSegment(size_t ranks, Capacity capacity) {
  Descriptor segment(memfd_create("ccl", MFD_CLOEXEC | MFD_ALLOW_SEALING), "cannot create shared memory");
  // A mapped page past the end of a file would be SIGBUS, so the size is sealed.
  if (ftruncate(segment.get(), static_cast<off_t>(QueueOffset(capacity, ranks, 0))) != 0 ||
      fcntl(segment.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot size shared memory");
  }
  return segment;
}

std::unique_ptr<Link> MakeShmLink(Descriptor socket, Capacity capacity, SegmentOwner self, SegmentOwner peer,
                                  const Variant& loops) {
  return std::make_unique<ShmLink>(std::move(socket), capacity, std::move(self), std::move(peer), loops);
}

}  // namespace ccl
