// A link moves tiles between two ranks through numbered queues, and envelopes through one more. It knows no collective.
// One thread uses it at a time.
#pragma once

#include <poll.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "fault.h"
#include "system.h"
#include "types.h"

namespace ccl {

// Core's limit on communicators, times its channels.
inline constexpr uint32_t kQueues = 1024 * 5;

// An envelope is a whole frame, which may have a count for each of 4,096 ranks and 64 KiB of data.
inline constexpr size_t kMostEnvelopeBytes = 100 * 1024;

using Bytes = std::span<const std::byte>;

// What both ends of a link agree on.
struct Capacity {
  size_t tile_bytes;
  size_t slots;  // Tiles that a queue holds; at least 4.
};

// What a tile says about itself.
struct Label {
  uint64_t fingerprint;
  uint32_t call;
  DType dtype;
  size_t bytes;

  bool SameCall(const Label& other) const { return fingerprint == other.fingerprint && call == other.call; }
};

struct Tile {
  Label label;
  const std::byte* data;
  bool is_lent = false;
};

class Inbox {
 public:
  virtual ~Inbox() = default;
  // The oldest tile, valid until it is released, or null. `due` is what the reader expects of it. If `place` is not
  // null, a tile that is as expected may be delivered there.
  virtual const Tile* Peek(const Label& due, std::byte* place) = 0;
  // Throws a Fault if the tile was lent and has been taken back, so that what was read of it may be wrong.
  virtual void Confirm() {}
  virtual void Release() = 0;
  void Drain() {
    while (Peek({}, nullptr)) Release();
  }
  // Waits a fraction of a microsecond for a tile, if that can be done more lightly than by asking again and again.
  virtual void Linger() { Relax(); }
};

class Outbox {
 public:
  virtual ~Outbox() = default;
  // Whether a tile of this size fits now. It must have said so before Reserve or SendFrom.
  virtual bool Ready(size_t bytes) = 0;
  virtual std::byte* Reserve(size_t bytes) = 0;
  // Sends what was reserved.
  virtual void Commit(const Label& label) = 0;
  // Sends a tile from where it lies, in place of Reserve and Commit. Returns false if it has no better way than those.
  virtual bool SendFrom(const Label& /*label*/, const std::byte* /*data*/) { return false; }
  virtual bool CanLend(const std::byte* /*data*/, size_t /*bytes*/) const { return false; }
  // Like SendFrom, but the reader reads the tile where it lies, so it must stay as it is until Returned says so.
  virtual void Lend(const Label& /*label*/, const std::byte* /*data*/) {}
  virtual bool Returned() { return true; }
};

class Link {
 public:
  virtual ~Link() = default;

  virtual Inbox& In(uint32_t queue) = 0;
  virtual Outbox& Out(uint32_t queue) = 0;

  // The oldest envelope that has been read, valid until it is released, or null.
  virtual const Tile* PeekEnvelope() = 0;
  virtual void ReleaseEnvelope() = 0;
  // Sends an envelope that lies in two pieces, unless there is no room for it now.
  virtual bool SendEnvelope(Bytes head, Bytes body) = 0;

  // Whether it does anything in Pump and Drained.
  virtual bool Buffers() const { return true; }
  // Sends what is buffered, and reads if a queue was found empty or full. Returns whether any bytes moved.
  virtual bool Pump() { return false; }
  // Sends what is buffered, and returns whether that is all gone.
  virtual bool Flush() { return true; }
  // Whether reading it takes a system call, so that many such links are better asked together, through Watch.
  virtual bool IsSocket() const { return false; }
  // Reads what has come, whatever it is for. Returns whether any bytes moved.
  virtual bool Read() { return false; }
  // Whether every tile committed since the last Abandon is out of this process's hands.
  virtual bool Drained() const { return true; }
  // Wakes the peer if it sleeps and has something new. It may be put off for a moment, but not for good.
  virtual void Nudge() {}

  // What to sleep on, and what to do when that is ready.
  virtual pollfd Watch() const = 0;
  virtual void OnReady() = 0;
  // Asks the peer for a nudge, or stops asking.
  virtual void SetSleeping(bool /*sleeping*/) {}
  // Says on which core this rank runs, and gives the one on which the peer last did, or -1 if that is not known.
  virtual void SetCore(int /*core*/) {}
  virtual int PeerCore() const { return -1; }
  // Forgets every `place` that Peek was given, and takes back all that was lent.
  virtual void Abandon() {}
  // Drops the tiles that wait in an incoming queue, which no call reads any more.
  virtual void Discard(uint32_t queue) = 0;

  // Whether nothing more will ever arrive.
  bool broken() const { return broken_; }
  const Fault& cause() const { return cause_; }

 protected:
  bool broken_ = false;
  Fault cause_{"PEER_LOST", "its data connection has ended"};
};

// One entry for each rank, and null for this one.
using Links = std::vector<std::unique_ptr<Link>>;

}  // namespace ccl
