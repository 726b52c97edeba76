#include "links/tcp.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <unordered_map>
#include <vector>

#include "fault.h"
#include "links/buffer_pool.h"
#include "links/frame.h"
#include "links/tcp_writer.h"

namespace ccl {
namespace {

// What a tile costs in credit beside its payload. It bounds the number of empty ones.
constexpr size_t kTileOverhead = 256;
// One read takes in several small frames.
constexpr size_t kChunkBytes = 2 * (kSmallBytes + kHeaderBytes);
// How often the kernel is asked on which core a peer on this host sent its data.
constexpr uint32_t kReadsPerLook = 8;

class TcpLink final : public Link {
  struct Arrival {
    Tile tile;
    AlignedBytes buffer;  // Empty if the tile went straight to its place.
  };

  struct Incoming final : Inbox {
    Incoming(TcpLink& link, uint32_t queue) : link(link), queue(queue) {}

    const Tile* Peek(const Label& label, std::byte* into) override {
      if (!arrivals.empty()) return &arrivals.front().tile;
      link.wanted_ = true;
      due = label;
      place = into;
      return nullptr;
    }

    // Credit rides with the next tile that goes the other way, and goes by itself only once half the window is owed.
    void Release() override {
      const size_t worth_sending = link.window_ / 8;
      const bool listed = freed >= worth_sending;
      freed += arrivals.front().tile.label.bytes + kTileOverhead;
      link.pool_.Return(std::move(arrivals.front().buffer));
      arrivals.pop_front();
      place = nullptr;
      if (freed >= worth_sending && !listed) link.owing_.push_back(this);
      if (freed >= link.window_ / 2) link.GrantOwed();
    }

    TcpLink& link;
    const uint32_t queue;
    std::deque<Arrival> arrivals;
    size_t held = 0;   // Credit that the peer has spent and not had back.
    size_t freed = 0;  // The part of that which has been released.
    Label due{};
    std::byte* place = nullptr;
  };

  struct Outgoing final : Outbox {
    Outgoing(TcpLink& link, uint32_t queue) : link(link), queue(queue), credit(link.window_) {}

    bool Ready(size_t bytes) override {
      if (bytes + kTileOverhead <= credit && link.writer_.backlog() <= 8 * kSmallBytes) return true;
      link.wanted_ = true;
      return false;
    }

    std::byte* Reserve(size_t bytes) override {
      reserved = link.pool_.Take(bytes);
      return reserved.data();
    }

    void Commit(const Label& label) override {
      SendFrom(label, reserved.data());
      link.pool_.Return(std::move(reserved));
    }

    bool SendFrom(const Label& label, const std::byte* data) override {
      credit -= label.bytes + kTileOverhead;
      link.GrantOwed();
      link.writer_.WriteHeader({FrameKind::kData, queue, label});
      link.writer_.WritePayload(data, label.bytes);
      return true;
    }

    TcpLink& link;
    const uint32_t queue;
    size_t credit;
    AlignedBytes reserved;
  };

 public:
  TcpLink(Descriptor socket, Capacity capacity, bool loopback)
      : socket_(std::move(socket)),
        loopback_(loopback),
        writer_(socket_.get()),
        tile_bytes_(capacity.tile_bytes),
        window_(capacity.slots * (capacity.tile_bytes + kTileOverhead)) {}

  Incoming& In(uint32_t queue) override { return incoming_.try_emplace(queue, *this, queue).first->second; }
  Outgoing& Out(uint32_t queue) override { return outgoing_.try_emplace(queue, *this, queue).first->second; }

  // Envelopes need no credit here, since core bounds how many are on their way.
  bool SendEnvelope(Bytes head, Bytes body) override {
    writer_.WriteEnvelope(head, body);
    return true;
  }

  const Tile* PeekEnvelope() override { return envelopes_.empty() ? nullptr : &envelopes_.front().tile; }

  void ReleaseEnvelope() override {
    pool_.Return(std::move(envelopes_.front().buffer));
    envelopes_.pop_front();
  }

  bool Flush() override {
    writer_.Flush();
    return writer_.backlog() == 0;
  }

  bool IsSocket() const override { return true; }
  int PeerCore() const override { return peer_core_; }

  bool Pump() override {
    const bool wrote = writer_.Flush();
    return (std::exchange(wanted_, false) && Read()) || wrote;
  }

  bool Drained() const override { return !writer_.HoldsTile(); }

  pollfd Watch() const override {
    return {broken_ ? -1 : socket_.get(), static_cast<short>(POLLIN | (writer_.backlog() > 0 ? POLLOUT : 0)), 0};
  }

  void OnReady() override {
    writer_.Flush();
    Read();
  }

  void Abandon() override {
    writer_.Abandon();
    for (auto& [queue, inbox] : incoming_) inbox.place = nullptr;
    if (!reading_ || arrival_.buffer.size() > 0) return;
    arrival_.buffer = pool_.Take(arrival_.tile.label.bytes);
    arrival_.tile.data = arrival_.buffer.data();
  }

  void Discard(uint32_t queue) override {
    if (const auto entry = incoming_.find(queue); entry != incoming_.end()) entry->second.Drain();
  }

 private:
  void GrantOwed() {
    for (Incoming* inbox : owing_) {
      const auto bytes = static_cast<uint32_t>(std::exchange(inbox->freed, 0));
      inbox->held -= bytes;
      writer_.WriteHeader({FrameKind::kCredit, inbox->queue, {0, bytes, DType::kU8, 0}});
    }
    owing_.clear();
  }

  // A large payload is read in a call of its own, straight to where it will be used.
  bool Read() override {
    size_t bytes = 0;
    if (!reading_) {
      std::byte chunk[kChunkBytes];
      bytes = Receive(chunk, sizeof chunk);
      Consume(chunk, bytes);
    }
    if (!reading_) return bytes > 0;
    const size_t more = Receive(Unfilled(), arrival_.tile.label.bytes - filled_);
    Fill(more);
    return bytes + more > 0;
  }

  size_t Receive(std::byte* into, size_t bytes) {
    if (broken_) return 0;
    const ssize_t result = recv(socket_.get(), into, bytes, MSG_DONTWAIT);
    broken_ = result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR);
    if (result > 0 && loopback_ && reads_++ % kReadsPerLook == 0) {
      socklen_t length = sizeof peer_core_;
      getsockopt(socket_.get(), SOL_SOCKET, SO_INCOMING_CPU, &peer_core_, &length);
    }
    return static_cast<size_t>(std::max<ssize_t>(result, 0));
  }

  void Consume(const std::byte* data, size_t bytes) {
    while (bytes > 0) {
      const size_t taken = std::min(bytes, (reading_ ? arrival_.tile.label.bytes : kHeaderBytes) - filled_);
      memcpy(reading_ ? Unfilled() : header_ + filled_, data, taken);
      data += taken;
      bytes -= taken;
      if (reading_)
        Fill(taken);
      else if ((filled_ += taken) == kHeaderBytes)
        Begin();
    }
  }

  void Begin() {
    // If the header is refused, nothing after it can be trusted.
    broken_ = true;
    filled_ = 0;
    if (const auto bytes = EnvelopeBytes(header_)) {
      broken_ = false;
      arrival_.buffer = pool_.Take(*bytes);
      arrival_.tile = {{0, 0, DType::kU8, *bytes}, arrival_.buffer.data()};
      memcpy(arrival_.buffer.data(), header_, kHeaderBytes);
      reading_ = &envelopes_;
      return Fill(kHeaderBytes);
    }
    const auto [kind, queue, label] = DecodeHeader(header_, tile_bytes_);
    if (kind == FrameKind::kCredit) {
      if ((Out(queue).credit += label.call) > window_) throw Fault{"PROTOCOL", "a credit is for more than was sent"};
      broken_ = false;
      return;
    }
    Incoming& inbox = In(queue);
    if ((inbox.held += label.bytes + kTileOverhead) > window_) throw Fault{"PROTOCOL", "a tile came without credit"};
    broken_ = false;
    std::byte* place = std::exchange(inbox.place, nullptr);
    const bool direct = place && inbox.arrivals.empty() && label.SameCall(inbox.due) && label.bytes == inbox.due.bytes;
    arrival_.buffer = direct ? AlignedBytes() : pool_.Take(label.bytes);
    arrival_.tile = {label, direct ? place : arrival_.buffer.data()};
    reading_ = &inbox.arrivals;
    Fill(0);
  }

  std::byte* Unfilled() const { return const_cast<std::byte*>(arrival_.tile.data) + filled_; }

  void Fill(size_t bytes) {
    if ((filled_ += bytes) < arrival_.tile.label.bytes) return;
    std::exchange(reading_, nullptr)->push_back(std::move(arrival_));
    filled_ = 0;
  }

  Descriptor socket_;
  const bool loopback_;
  Writer writer_;
  const size_t tile_bytes_;
  const size_t window_;
  BufferPool pool_;
  std::unordered_map<uint32_t, Incoming> incoming_;
  std::unordered_map<uint32_t, Outgoing> outgoing_;
  std::vector<Incoming*> owing_;
  bool wanted_ = false;
  std::deque<Arrival> envelopes_;
  uint32_t reads_ = 0;
  int peer_core_ = -1;

  std::byte header_[kHeaderBytes];
  std::deque<Arrival>* reading_ = nullptr;  // Where the frame that is being read goes. Null between frames.
  Arrival arrival_;
  size_t filled_ = 0;  // Of the header, or of the payload while reading.
};

}  // namespace

std::unique_ptr<Link> MakeTcpLink(Descriptor socket, Capacity capacity, bool loopback) {
  // Loopback has no congestion, and a pacing algorithm such as BBR would cost a third of the bandwidth.
  if (loopback) setsockopt(socket.get(), IPPROTO_TCP, TCP_CONGESTION, "reno", 4);
  return std::make_unique<TcpLink>(std::move(socket), capacity, loopback);
}

}  // namespace ccl
