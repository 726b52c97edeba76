#include "shared_pages.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <new>
#include <string>

namespace stand_in {
namespace {

std::byte* Map(void* at, size_t bytes, int descriptor) {
  const int flags = (descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED) | (at ? MAP_FIXED : 0);
  void* pages = mmap(at, bytes, PROT_READ | PROT_WRITE, flags, descriptor, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(pages);
}

ino_t InodeAt(const std::string& path) {
  struct stat status;
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

std::string PathOf(const std::string& process, int descriptor) {
  return "/proc/" + process + "/fd/" + std::to_string(descriptor);
}

}  // namespace

SharedPages::SharedPages(size_t bytes) : SharedPages(bytes, -1) {}

SharedPages::SharedPages(size_t bytes, int descriptor)
    : bytes_(bytes), descriptor_(descriptor), data_(Map(nullptr, bytes, descriptor)), is_imported_(descriptor >= 0) {}

SharedPages::~SharedPages() {
  munmap(data_, bytes_);
  if (descriptor_ >= 0) close(descriptor_);
}

std::unique_ptr<SharedPages> SharedPages::Import(const Ticket& ticket) {
  const std::string path = PathOf(std::to_string(ticket.pid), ticket.descriptor);
  const int descriptor = InodeAt(path) == ticket.inode ? open(path.c_str(), O_RDWR | O_CLOEXEC) : -1;
  if (descriptor < 0) return nullptr;
  flock(descriptor, LOCK_SH);
  return std::unique_ptr<SharedPages>(new SharedPages(ticket.bytes, descriptor));
}

// Most pages are never exported, so they get a file only now.
Ticket SharedPages::Export() {
  if (descriptor_ < 0) {
    descriptor_ = memfd_create("stand-in", MFD_CLOEXEC);
    if (write(descriptor_, data_, bytes_) != static_cast<ssize_t>(bytes_)) throw std::bad_alloc();
    Map(data_, bytes_, descriptor_);
  }
  return {getpid(), descriptor_, InodeAt(PathOf("self", descriptor_)), bytes_, 0, 0};
}

// A process that is being killed closes its sockets a moment before its other files.
bool SharedPages::HasImporters() const {
  if (is_imported_ || descriptor_ < 0) return false;
  for (int tries = 0; tries < 50; tries++, usleep(2000)) {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return flock(descriptor_, LOCK_UN) != 0;
  }
  return true;
}

void SharedPages::Unlock() { flock(descriptor_, LOCK_UN); }

bool HasExited(pid_t pid) {
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), status);
  return status.empty() || status.find(") Z ") != std::string::npos;
}

}  // namespace stand_in
