#pragma once

#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "links/frame.h"
#include "links/link.h"

namespace ccl {

// Frames up to this size are gathered into one system call, and read together with their headers.
inline constexpr size_t kSmallBytes = 8192;

// The writing half of a socket. What the kernel does not take at once is kept here, so no caller's memory is held.
class Writer {
 public:
  explicit Writer(int socket) : socket_(socket) {}

  size_t backlog() const { return buffer_.size() - sent_; }
  // Whether part of a tile that a call answers for is still here. Its reader is sure to come for it. Nobody need come
  // for a cancelled call's tiles, or for a credit or an envelope behind them.
  bool HoldsTile() const { return backlog() > behind_last_tile_; }
  void Abandon() { behind_last_tile_ = backlog(); }

  void WriteHeader(const FrameHeader& header) {
    behind_last_tile_ = header.kind == FrameKind::kData ? 0 : behind_last_tile_ + kHeaderBytes;
    buffer_.resize(buffer_.size() + kHeaderBytes);
    EncodeHeader(header, buffer_.data() + buffer_.size() - kHeaderBytes);
  }

  void WritePayload(const std::byte* payload, size_t bytes) {
    const size_t taken = bytes > kSmallBytes ? Send(payload, bytes) : 0;
    if (taken < bytes) buffer_.insert(buffer_.end(), payload + taken, payload + bytes);
  }

  void WriteEnvelope(Bytes head, Bytes body) {
    behind_last_tile_ += head.size() + body.size();
    buffer_.insert(buffer_.end(), head.begin(), head.end());
    WritePayload(body.data(), body.size());
  }

  bool Flush() {
    const size_t before = backlog();
    if (before > 0) Send(nullptr, 0);
    return backlog() < before;
  }

 private:
  // Sends the backlog and then `more`. Returns how much of `more` went.
  size_t Send(const std::byte* more, size_t bytes) {
    const size_t own = backlog();
    iovec parts[] = {{buffer_.data() + sent_, own}, {const_cast<std::byte*>(more), bytes}};
    msghdr message{};
    message.msg_iov = parts;
    message.msg_iovlen = 2;
    constexpr int kFlags = MSG_DONTWAIT | MSG_NOSIGNAL;
    const ssize_t result =
        bytes > 0 ? sendmsg(socket_, &message, kFlags) : send(socket_, parts[0].iov_base, own, kFlags);
    if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    // Output to a dead peer is dropped. Whoever waits for that peer finds out by reading.
    const size_t sent = result < 0 ? own + bytes : static_cast<size_t>(result);
    sent_ += std::min(sent, own);
    if (sent_ >= backlog()) {
      buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<ptrdiff_t>(sent_));
      sent_ = 0;
    }
    return sent - std::min(sent, own);
  }

  const int socket_;
  std::vector<std::byte> buffer_;
  size_t sent_ = 0;
  size_t behind_last_tile_ = 0;
};

}  // namespace ccl
