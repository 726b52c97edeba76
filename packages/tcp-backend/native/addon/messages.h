#pragma once

#include <napi.h>

namespace ccl {

// Adds the quick ways for a control connection's bytes. Their TypeScript face is in src/native/addon.ts.
void ExportMessages(Napi::Env env, Napi::Object exports);

}  // namespace ccl
