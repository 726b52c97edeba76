#include "call.h"

namespace {

Napi::Object Init(Napi::Env, Napi::Object exports) {
  ccl::AddAll(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(ccl_cuda, Init)
