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

// The reading end.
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
    loan_.reset();
    if (cell.is_lent) memcpy(&loan_.emplace(), cell.data, sizeof(Loan));
    const std::byte* data = loan_                         ? ends_.Borrowed(*loan_, bytes)
                            : shuttle_ != Shuttles::kNone ? ends_.shuttles().Address(shuttle_)
                            : bytes <= kCellDataBytes     ? cell.data
                                                          : ring_ + offset;
    tile_ = {{cell.fingerprint, cell.call, due.dtype, bytes}, data, loan_.has_value()};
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

 private:
  void Pass() {
    if (shuttle_ != Shuttles::kNone) ends_.shuttles().Keep(shuttle_, tile_.label.bytes);
    progress_.released.store(++read_, std::memory_order_release);
  }

  Ends& ends_;
  uint32_t read_ = 0;
  uint8_t shuttle_ = Shuttles::kNone;
  Tile tile_{};
  std::optional<Loan> loan_;
};

// The writing end. A tile's room is free again once the reader has released it.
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
    if (bytes <= kCellDataBytes) return staged_;
    // A call that failed may have reserved a shuttle and not sent it.
    if (shuttle_ == Shuttles::kNone) shuttle_ = ends_.shuttles().Take();
    return shuttle_ == Shuttles::kNone ? ring_ + Wrapped(StartFor(bytes)) : ends_.shuttles().Address(shuttle_);
  }

  void Commit(const Label& label) override { Announce(label, false); }

  bool SendFrom(const Label& label, const std::byte* data) override {
    Write(label, {}, {data, label.bytes});
    return true;
  }

  bool CanLend(const std::byte* data, size_t bytes) const override {
    return bytes >= kLeastLentBytes && ends_.self.arena && ends_.self.arena->OffsetOf(data);
  }

  void Lend(const Label& label, const std::byte* data) override {
    const Loan loan{*ends_.self.arena->OffsetOf(data), ends_.own_head().recalls.load(std::memory_order_relaxed)};
    memcpy(staged_, &loan, sizeof loan);
    Announce(label, true);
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

 private:
  void Write(const Label& label, Bytes head, Bytes body) {
    std::byte* room = Reserve(label.bytes);
    if (!head.empty()) memcpy(room, head.data(), head.size());
    const size_t warm = std::clamp(ends_.shuttles().WarmBytes(shuttle_), head.size(), label.bytes) - head.size();
    if (warm > 0) ends_.loops.copy(room + head.size(), body.data(), warm);
    if (warm < body.size()) ends_.copier.Copy(room + head.size() + warm, body.data() + warm, body.size() - warm);
    Announce(label, false);
  }

  // A tile in a shuttle takes its room in the ring all the same, so that a queue never holds more than that.
  void Announce(const Label& label, bool is_lent) {
    const uint64_t start = is_lent ? end_ : StartFor(label.bytes);
    const size_t room = is_lent ? 0 : RoomFor(label.bytes);
    starts_[IndexOf(written_)] = start;
    end_ = start + room;
    Cell& cell = CellOf(written_);
    if (label.bytes > kFirstLineBytes && label.bytes <= kCellDataBytes)
      memcpy(cell.data + kFirstLineBytes, staged_ + kFirstLineBytes, kCellDataBytes - kFirstLineBytes);
    memcpy(cell.data, staged_, kFirstLineBytes);
    cell.call = label.call;
    cell.fingerprint = label.fingerprint;
    cell.bytes = static_cast<uint32_t>(label.bytes);
    cell.offset = is_lent ? 0 : static_cast<uint32_t>(Wrapped(start));
    cell.is_lent = is_lent;
    cell.shuttle = room > 0 ? std::exchange(shuttle_, Shuttles::kNone) : Shuttles::kNone;
    cell.sequence.store(++written_, std::memory_order_release);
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
    const uint32_t held = written_ - released_;
    return held == 0 || (held < shape_.cells &&
                         StartFor(bytes) + RoomFor(bytes) - starts_[IndexOf(written_ - held)] <= shape_.ring_bytes);
  }

  Ends& ends_;
  uint32_t written_ = 0;
  uint32_t released_ = 0;
  uint8_t shuttle_ = Shuttles::kNone;  // That of the tile which has been reserved.
  std::vector<uint64_t> starts_;
  uint64_t end_ = 0;
  alignas(kFirstLineBytes) std::byte staged_[kCellDataBytes] = {};
};

}  // namespace ccl::shm
