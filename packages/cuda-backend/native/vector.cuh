// Reading and writing a few adjacent elements at once, in the widest accesses that their address allows.
#pragma once

#include "reduce/arithmetic.h"

#ifdef __CUDA_ARCH__
#define CCL_UNROLL _Pragma("unroll")
#define CCL_KEEP_LOOP _Pragma("unroll 1")
#else
#define CCL_UNROLL
#define CCL_KEEP_LOOP
#endif

namespace ccl {
namespace {

constexpr int kWidestAccess = 16;

// The elements of a vector that exist. Only the first and last vectors of a buffer lack any.
struct Extent {
  int begin, end;
};

// For the vector of `lanes` that starts at element `first`, which may be negative, of `count`.
CCL_ELEMENT Extent ExtentOf(int64_t first, int lanes, uint64_t count) {
  const int64_t left = static_cast<int64_t>(count) - first;
  return {first < 0 ? static_cast<int>(-first) : 0, left < lanes ? static_cast<int>(left < 0 ? 0 : left) : lanes};
}

// It is held as words, so that a load needs no further instruction until an element is used.
template <typename T, int kLanes>
class Vector {
 public:
  static constexpr int kBytes = sizeof(T) * kLanes;

  CCL_ELEMENT T operator[](int lane) const {
    if constexpr (sizeof(T) < 4) {
      return static_cast<T>(words_[lane * sizeof(T) / 4] >> (lane * sizeof(T) % 4 * 8));
    } else {
      T element;
      memcpy(&element, &words_[lane * sizeof(T) / 4], sizeof(T));
      return element;
    }
  }

  // Each lane is set once.
  CCL_ELEMENT void Set(int lane, T element) {
    if constexpr (sizeof(T) < 4)
      words_[lane * sizeof(T) / 4] |= uint32_t{static_cast<std::make_unsigned_t<T>>(element)}
                                      << (lane * sizeof(T) % 4 * 8);
    else
      memcpy(&words_[lane * sizeof(T) / 4], &element, sizeof(T));
  }

  CCL_ELEMENT void Load(const char* buffer, int64_t first, Extent extent) {
    Access<true>(*this, AddressOf(buffer, first), extent);
  }

  CCL_ELEMENT void Store(char* buffer, int64_t first, Extent extent) const {
    Access<false>(*this, AddressOf(buffer, first), extent);
  }

  static CCL_ELEMENT uint64_t AddressOf(const char* buffer, int64_t first) {
    return reinterpret_cast<uint64_t>(buffer) + static_cast<uint64_t>(first) * sizeof(T);
  }

 private:
  // A complex element in a pinned array may be aligned only as its parts are.
  static constexpr int kNarrowest = sizeof(T) < 4 ? sizeof(T) : 4;

  template <int kWidth>
  struct alignas(kWidth) Words {
    uint32_t at[kWidth / 4];
  };

  template <bool kLoads, int kWidth = (kBytes < kWidestAccess ? kBytes : kWidestAccess), typename Self>
  static CCL_ELEMENT void Access(Self& self, uint64_t address, Extent extent) {
    if constexpr (kWidth > kNarrowest) {
      if (extent.end - extent.begin < kLanes || address % kWidth != 0)
        return Access<kLoads, kWidth / 2>(self, address, extent);
    }
    CCL_UNROLL
    for (int at = 0; at < kBytes; at += kWidth) {
      const int lane = at / static_cast<int>(sizeof(T));
      if (kWidth > kNarrowest || (lane >= extent.begin && lane < extent.end))
        Piece<kLoads, kWidth>(self, address + static_cast<unsigned>(at), at);
    }
  }

  template <bool kLoads, int kWidth, typename Self>
  static CCL_ELEMENT void Piece(Self& self, uint64_t address, int at) {
    if constexpr (kWidth < 4) {
      auto* memory = reinterpret_cast<std::conditional_t<kWidth == 1, uint8_t, uint16_t>*>(address);
      if constexpr (kLoads)
        self.words_[at / 4] |= uint32_t{*memory} << (at % 4 * 8);
      else
        *memory = static_cast<std::remove_reference_t<decltype(*memory)>>(self.words_[at / 4] >> (at % 4 * 8));
    } else {
      auto* memory = reinterpret_cast<Words<kWidth>*>(address);
      Words<kWidth> piece;
      if constexpr (kLoads) piece = *memory;
      CCL_UNROLL
      for (int word = 0; word < kWidth / 4; word++) {
        if constexpr (kLoads)
          self.words_[at / 4 + word] = piece.at[word];
        else
          piece.at[word] = self.words_[at / 4 + word];
      }
      if constexpr (!kLoads) *memory = piece;
    }
  }

  uint32_t words_[kBytes / 4] = {};
};

}  // namespace
}  // namespace ccl
