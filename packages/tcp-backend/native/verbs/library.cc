#include "verbs/library.h"

#include <dlfcn.h>

#include <string>

#include "fault.h"

namespace ccl::verbs {
namespace {

// It is never unloaded, since its providers cannot be.
Library Load() {
  void* handle = dlopen("libibverbs.so.1", RTLD_NOW);
  const auto find = [handle](const char* name) {
    if (void* symbol = handle ? dlsym(handle, name) : nullptr) return symbol;
    throw Fault{"UNAVAILABLE", std::string("libibverbs cannot be loaded (") + dlerror() +
                                   "). Install rdma-core; on Debian, libibverbs1 and ibverbs-providers."};
  };
  Library library;
#define CCL_FIND(name) library.name = reinterpret_cast<decltype(library.name)>(find("ibv_" #name));
  CCL_VERBS(CCL_FIND)
#undef CCL_FIND
  library.reg_mr_iova2 = reinterpret_cast<decltype(library.reg_mr_iova2)>(dlsym(handle, "ibv_reg_mr_iova2"));
  library.reg_dmabuf_mr = reinterpret_cast<decltype(library.reg_dmabuf_mr)>(dlsym(handle, "ibv_reg_dmabuf_mr"));
  return library;
}

}  // namespace

const Library& Ibv() {
  static const Library library = Load();
  return library;
}

}  // namespace ccl::verbs
