// Owners of what the operating system lends.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <utility>

namespace ccl {

class Descriptor {
 public:
  Descriptor() = default;
  // Takes what a system call returned, and throws with `what` if that is a failure.
  Descriptor(int fd, const char* what);
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  static Descriptor CopyOf(int fd);
  int get() const { return fd_; }

 private:
  int fd_ = -1;
};

// Part of a file, shared with whoever else maps it.
class Mapping {
 public:
  enum Owner { kOwn, kOthers };

  // Another's memory is only read, and is left out of a core dump.
  Mapping(const Descriptor& file, uint64_t offset, size_t bytes, Owner owner = kOwn);
  // Zeroed pages of no file. A child process shares them, so that making one never moves them.
  explicit Mapping(size_t bytes) : Mapping(Descriptor(), 0, bytes) {}
  Mapping(const Mapping&) = delete;
  ~Mapping();

  template <typename T>
  T& as() const {
    return *static_cast<T*>(address_);
  }

 private:
  void* address_;
  size_t bytes_;
};

// Gives the system back the whole pages in a range, shared or private. They then read as zeros.
void DiscardPages(void* data, size_t bytes);

// Moves this thread to a core that it may use and that is not among `cores`, if there is one. It is not pinned there.
void MoveOffCores(std::span<const int> cores);

using Clock = std::chrono::steady_clock;

// A descriptor that becomes readable at a set time. Setting it wakes no thread.
class Alarm {
 public:
  Alarm();

  void Set(Clock::time_point at);
  // Makes it unreadable again.
  void Acknowledge();
  int descriptor() const { return timer_.get(); }

 private:
  const Descriptor timer_;
};

inline constexpr size_t kCacheLine = 64;

// Tells the core that this thread is spinning, so that another on the same core may have it.
inline void Relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Uninitialised memory that starts on a cache line.
class AlignedBytes {
 public:
  AlignedBytes() = default;
  explicit AlignedBytes(size_t size) : data_(new (kAlignment) std::byte[size]), size_(size) {}

  std::byte* data() const { return data_.get(); }
  size_t size() const { return data_ ? size_ : 0; }

 private:
  static constexpr std::align_val_t kAlignment{kCacheLine};
  struct Free {
    void operator()(std::byte* data) const { ::operator delete[](data, kAlignment); }
  };
  std::unique_ptr<std::byte[], Free> data_;
  size_t size_ = 0;
};

}  // namespace ccl
