// The two ends of one queue in shared memory.
#pragma once

#include <atomic>
#include <cstring>
#include <optional>
#include <vector>

#include "links/shm_layout.h"

namespace ccl::shm {

struct Progress {
  std::atomic<uint32_t> released;
  std::atomic<uint32_t> is_awaited;  // Set by a writer of envelopes that has run out of room.
};

// A queue's memory, which lies in its reader's segment.
class Queue {
 protected:
  Queue(const SegmentOwner& reader, const SegmentOwner& writer, uint32_t queue, Capacity capacity)
      : shape_(ShapeOf(capacity, queue)),
        mapping_(*reader.segment, QueueOffset(capacity, writer.rank, queue), shape_.TotalBytes()),
        cells_(&mapping_.as<Cell>()),
        progress_(*reinterpret_cast<Progress*>(cells_ + shape_.cells)),
        ring_(&mapping_.as<std::byte>() + shape_.RingOffset()) {}

  uint32_t IndexOf(uint32_t tile) const { return tile & (shape_.cells - 1); }
  Cell& CellOf(uint32_t tile) const { return cells_[IndexOf(tile)]; }

  const Shape shape_;
  const Mapping mapping_;
  Cell* const cells_;
  Progress& progress_;
  std::byte* const ring_;
};

// The reading end. A reply is written in the room of the tile that is being read, and releasing that sends it.
class Incoming final : public Inbox, Queue {
 public:
  Incoming(Ends& ends, uint32_t queue, Capacity capacity) : Queue(ends.self, ends.peer, queue, capacity), ends_(ends) {}

  const Tile* Peek(const Label& due, std::byte*) override {
    Cell& cell = CellOf(read_);
    if (cell.sequence.load(std::memory_order_acquire) != read_ + 1) return nullptr;
    const size_t bytes = cell.bytes, offset = cell.offset;
    if (offset % kCacheLine != 0 || offset + bytes > shape_.ring_bytes)
      throw Fault{"PROTOCOL", "a tile lies outside its queue"};
    const uint8_t named = cell.shuttle;
    shuttle_ = named == Shuttles::kNone ? named : ends_.shuttles().Received(named, bytes);
    replies_.room = shuttle_ != Shuttles::kNone ? ends_.shuttles().Address(shuttle_)
                    : bytes <= kCellDataBytes ? cell.data : ring_ + offset;
    loan_.reset();
    if (cell.is_lent) memcpy(&loan_.emplace(), cell.data, sizeof(Loan));
    tile_ = {{cell.fingerprint, cell.call, due.dtype, bytes},
             loan_ ? ends_.Borrowed(*loan_, bytes) : replies_.room,
             loan_.has_value()};
    return &tile_;
  }

  // A lender whose call has failed gives its buffer back to the program, which may have changed it since.
  void Confirm() override {
    std::atomic_thread_fence(std::memory_order_acquire);
    if (loan_ && loan_->recalls != ends_.peer_head().recalls.load(std::memory_order_relaxed))
      throw Fault{"PEER_LOST", "it has taken back the data of a call"};
  }

  void Release() override {
    Pass();
    ends_.news = true;
  }

  // An envelope is longer than the first line of its cell, so the second is fetched beside it.
  const Tile* PeekEnvelope() {
    __builtin_prefetch(CellOf(read_).data + kFirstLineBytes);
    const Tile* tile = Peek({}, nullptr);
    if (tile && tile->is_lent) throw Fault{"PROTOCOL", "an envelope is lent"};
    return tile;
  }

  // Its writer seldom waits for the room, and is not woken unless it does.
  void ReleaseEnvelope() {
    Pass();
    if (progress_.is_awaited.load(std::memory_order_relaxed)) ends_.news |= progress_.is_awaited.exchange(0);
  }

  void Linger() override {
    const auto& sequence = CellOf(read_).sequence;
    for (int i = 0; i < 8 && sequence.load(std::memory_order_relaxed) != read_ + 1; i++) Relax();
  }

  Outbox& replies() { return replies_; }

 private:
  struct Replies final : Outbox {
    bool Ready(size_t) override { return true; }
    std::byte* Reserve(size_t) override { return room; }
    void Commit(const Label&, bool) override {}
    std::byte* room = nullptr;
  };

  void Pass() {
    if (shuttle_ != Shuttles::kNone) ends_.shuttles().Keep(shuttle_);
    progress_.released.store(++read_, std::memory_order_release);
  }

  Ends& ends_;
  uint32_t read_ = 0;
  uint8_t shuttle_ = Shuttles::kNone;
  Tile tile_{};
  std::optional<Loan> loan_;
  Replies replies_;
};

// The writing end. A tile's room is free again once the reader has released it and any reply has been read.
class Outgoing final : public Outbox, Queue {
 public:
  Outgoing(Ends& ends, uint32_t queue, Capacity capacity)
      : Queue(ends.peer, ends.self, queue, capacity), ends_(ends), starts_(shape_.cells) {}

  // The reader's count is on a cache line that it keeps changing, so it is read only when the last reading falls short.
  bool Ready(size_t bytes) override {
    if (Fits(bytes)) return true;
    released_ = progress_.released.load(std::memory_order_acquire);
    return Fits(bytes);
  }

  // The reader is polling the cell, and takes its line back between any two stores that are not close together.
  std::byte* Reserve(size_t bytes) override {
    return bytes <= kCellDataBytes ? staged_ : ring_ + Wrapped(StartFor(bytes));
  }

  void Commit(const Label& label, bool answered) override { Announce(label, answered, false); }

  // The room of a tile that is answered was last read here, so writing it says nothing about where the reader runs.
  bool SendFrom(const Label& label, const std::byte* data, bool answered) override {
    if (answered) return false;
    Write(label, {}, {data, label.bytes});
    return true;
  }

  bool Lend(const Label& label, const std::byte* data, bool answered) override {
    const auto offset =
        ends_.self.arena && label.bytes >= kLeastLentBytes ? ends_.self.arena->OffsetOf(data) : std::nullopt;
    if (!offset) return false;
    const Loan loan{*offset, ends_.own_head().recalls.load(std::memory_order_relaxed)};
    memcpy(staged_, &loan, sizeof loan);
    Announce(label, answered, true);
    return true;
  }

  bool Returned() override {
    if (released_ != written_) released_ = progress_.released.load(std::memory_order_acquire);
    return released_ == written_;
  }

  bool SendEnvelope(Bytes head, Bytes body) {
    const size_t bytes = head.size() + body.size();
    if (!Ready(bytes)) {
      if (!progress_.is_awaited.load(std::memory_order_relaxed)) progress_.is_awaited.store(1);
      return false;
    }
    Write({0, 0, DType::kU8, bytes}, head, body);
    return true;
  }

  Inbox& replies() { return replies_; }
  void ForgetReplies() { unanswered_ = 0; }

 private:
  // A reply has no label of its own: its writer has checked the request's.
  struct Replies final : Inbox {
    explicit Replies(Outgoing& queue) : queue(queue) {}

    const Tile* Peek(const Label& due, std::byte*) override {
      const uint32_t oldest = queue.written_ - queue.unanswered_;
      const auto answered = [&] { return queue.written_ - queue.released_ < queue.unanswered_; };
      if (!answered()) queue.released_ = queue.progress_.released.load(std::memory_order_acquire);
      if (!answered()) return nullptr;
      tile = {due, queue.Address(oldest, queue.starts_[queue.IndexOf(oldest)], due.bytes)};
      return &tile;
    }

    void Release() override { queue.unanswered_--; }

    Outgoing& queue;
    Tile tile{};
  };

  void Write(const Label& label, Bytes head, Bytes body) {
    const uint8_t shuttle = label.bytes > kCellDataBytes ? ends_.shuttles().Take() : Shuttles::kNone;
    std::byte* room = shuttle == Shuttles::kNone ? Reserve(label.bytes) : ends_.shuttles().Address(shuttle);
    if (!head.empty()) memcpy(room, head.data(), head.size());
    if (shuttle != Shuttles::kNone)
      ends_.loops.copy(room + head.size(), body.data(), body.size());
    else if (!body.empty())
      ends_.copier.Copy(room + head.size(), body.data(), body.size());
    Announce(label, false, false, shuttle);
  }

  // A lent tile takes room only for its reply. One in a shuttle takes it all the same, so that a queue holds no more.
  void Announce(const Label& label, bool answered, bool is_lent, uint8_t shuttle = Shuttles::kNone) {
    const uint64_t start = StartFor(label.bytes);
    const bool takes_room = !is_lent || answered;
    starts_[IndexOf(written_)] = takes_room ? start : end_;
    if (takes_room) end_ = start + RoomFor(label.bytes);
    Cell& cell = CellOf(written_);
    if (label.bytes > kFirstLineBytes && label.bytes <= kCellDataBytes)
      memcpy(cell.data + kFirstLineBytes, staged_ + kFirstLineBytes, kCellDataBytes - kFirstLineBytes);
    memcpy(cell.data, staged_, kFirstLineBytes);
    cell.call = label.call;
    cell.fingerprint = label.fingerprint;
    cell.bytes = static_cast<uint32_t>(label.bytes);
    cell.offset = static_cast<uint32_t>(Wrapped(start));
    cell.is_lent = is_lent;
    cell.shuttle = shuttle;
    cell.sequence.store(++written_, std::memory_order_release);
    unanswered_ += answered;
    ends_.news = true;
  }

  static size_t RoomFor(size_t bytes) {
    return bytes <= kCellDataBytes ? 0 : (bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
  }

  size_t Wrapped(uint64_t position) const { return position & (shape_.ring_bytes - 1); }

  // Positions count on for ever. A tile that would pass the ring's end starts at its beginning.
  uint64_t StartFor(size_t bytes) const {
    if (bytes <= kCellDataBytes) return end_;
    const size_t left = shape_.ring_bytes - Wrapped(end_);
    return bytes <= left ? end_ : end_ + left;
  }

  bool Fits(size_t bytes) const {
    const uint32_t held = std::max(written_ - released_, unanswered_);
    return held == 0 || (held < shape_.cells &&
                         StartFor(bytes) + RoomFor(bytes) - starts_[IndexOf(written_ - held)] <= shape_.ring_bytes);
  }

  std::byte* Address(uint32_t tile, uint64_t start, size_t bytes) const {
    return bytes <= kCellDataBytes ? CellOf(tile).data : ring_ + Wrapped(start);
  }

  Ends& ends_;
  uint32_t written_ = 0;
  uint32_t released_ = 0;
  uint32_t unanswered_ = 0;  // The latest tiles, whose replies have not been read.
  std::vector<uint64_t> starts_;
  uint64_t end_ = 0;
  alignas(kFirstLineBytes) std::byte staged_[kCellDataBytes] = {};
  Replies replies_{*this};
};

}  // namespace ccl::shm
