// RDMA for JavaScript. Its TypeScript face is src/rdma/native.ts.
#pragma once

#include <napi.h>

#include <memory>

#include "links/link.h"

namespace ccl {

void ExportRdma(Napi::Env env, Napi::Object exports);

// Makes a link of the connection to `peer` in what newLinks() gave, and takes that connection over.
std::unique_ptr<Link> TakeVerbsLink(const Napi::Object& connections, uint32_t peer, Capacity capacity);

}  // namespace ccl
