// Node-API cannot keep an ArrayBuffer's memory once the buffer is detached, and Node cannot stop every way to detach
// one. V8 can, so this declares the functions of it that it takes, and one that tells whether an array is
// still inside V8's heap. They are the same in Node 20 to 24, which keeps the addon one binary for all. They are weak,
// and another runtime that lacks them only loses this guard and some speed.
#pragma once

#include <memory>

namespace ccl {

namespace v8_symbols {

// Each takes what Node-API calls a value as its `this`.
[[gnu::weak, gnu::visibility("default")]] extern std::shared_ptr<void> GetBackingStore(void* buffer) asm(
    "_ZN2v811ArrayBuffer15GetBackingStoreEv");
[[gnu::weak, gnu::visibility("default")]] extern bool IsDetachable(void* buffer) asm(
    "_ZNK2v811ArrayBuffer12IsDetachableEv");
[[gnu::weak, gnu::visibility("default")]] extern bool HasBuffer(void* view) asm("_ZNK2v815ArrayBufferView9HasBufferEv");
// Never called. Its name is this only if V8's shared_ptr is the one that the addon is built with.
[[gnu::weak, gnu::visibility("default")]] extern void New() asm(
    "_ZN2v811ArrayBuffer3NewEPNS_7IsolateESt10shared_ptrINS_12BackingStoreEE");

}  // namespace v8_symbols

// A share in the memory of an ArrayBuffer.
inline std::shared_ptr<void> ShareMemoryOf(void* buffer) {
  return v8_symbols::New && v8_symbols::GetBackingStore ? v8_symbols::GetBackingStore(buffer) : nullptr;
}

// A WebAssembly memory's buffer is not.
inline bool IsDetachable(void* buffer) { return !v8_symbols::IsDetachable || v8_symbols::IsDetachable(buffer); }

// For a typed array. One that is inside the heap has no ArrayBuffer yet.
inline bool IsInHeap(void* array) { return v8_symbols::HasBuffer && !v8_symbols::HasBuffer(array); }

}  // namespace ccl
