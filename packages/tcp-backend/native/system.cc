#include "system.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

namespace ccl {

Descriptor::Descriptor(int fd, const char* what) : fd_(fd) {
  if (fd < 0) throw std::system_error(errno, std::generic_category(), what);
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor Descriptor::CopyOf(int fd) { return {fcntl(fd, F_DUPFD_CLOEXEC, 0), "cannot take over a descriptor"}; }

Mapping::Mapping(const Descriptor& file, uint64_t offset, size_t bytes, Owner owner)
    : address_(mmap(nullptr, bytes, PROT_READ | (owner == kOwn ? PROT_WRITE : 0),
                    MAP_SHARED | (file.get() < 0 ? MAP_ANONYMOUS : 0), file.get(), static_cast<off_t>(offset))),
      bytes_(bytes) {
  if (address_ == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map shared memory");
  if (owner == kOthers) madvise(address_, bytes, MADV_DONTDUMP);
}

Mapping::~Mapping() { munmap(address_, bytes_); }

void DiscardPages(void* data, size_t bytes) {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (!std::align(page, page, data, bytes)) return;
  bytes -= bytes % page;
  if (madvise(data, bytes, MADV_REMOVE) != 0) madvise(data, bytes, MADV_DONTNEED);
}

void MoveOffCores(std::span<const int> cores) {
  cpu_set_t allowed, set;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  set = allowed;
  for (const int core : cores) {
    if (core >= 0) CPU_CLR(core, &set);
  }
  if (CPU_COUNT(&set) == 0 || sched_setaffinity(0, sizeof set, &set) != 0) return;
  // The kernel remembers a mask. A thread that only its cpuset had bound must be free to follow that if it grows.
  std::memset(&set, 0xff, sizeof set);
  sched_setaffinity(0, sizeof set, &set);
  if (sched_getaffinity(0, sizeof set, &set) != 0 || !CPU_EQUAL(&set, &allowed))
    sched_setaffinity(0, sizeof allowed, &allowed);
}

Alarm::Alarm() : timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK), "cannot create a timer") {}

void Alarm::Set(Clock::time_point at) {
  const int64_t ns = std::chrono::nanoseconds(at.time_since_epoch()).count();
  const itimerspec when{{}, {ns / 1'000'000'000, ns % 1'000'000'000}};
  timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &when, nullptr);
}

void Alarm::Acknowledge() {
  uint64_t expiries;
  [[maybe_unused]] const ssize_t result = read(timer_.get(), &expiries, sizeof expiries);
}

}  // namespace ccl
