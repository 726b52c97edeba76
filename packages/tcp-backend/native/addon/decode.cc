#include "addon/decode.h"

#include <stdexcept>

namespace ccl {
namespace {

class Numbers {
 public:
  explicit Numbers(std::span<const double> numbers) : rest_(numbers) {}

  // The next number, which must be from `least` up to but not including `limit`.
  template <typename T>
  T Next(double limit = 0x1p53, double least = 0) {
    if (rest_.empty() || !(rest_[0] >= least && rest_[0] < limit))
      throw std::invalid_argument("a program is malformed");
    const auto value = static_cast<int64_t>(rest_[0]);
    rest_ = rest_.subspan(1);
    return static_cast<T>(value);
  }

  int NextOrNone(double limit) { return Next<int>(limit, -1); }

  template <typename Read>
  auto List(Read read) {
    std::vector<decltype(read(*this))> items(Next<size_t>(static_cast<double>(rest_.size())));
    for (auto& item : items) item = read(*this);
    return items;
  }

 private:
  std::span<const double> rest_;
};

// The members of a braced list are evaluated in order.

Port ReadPort(Numbers& in) {
  return {in.Next<PortKind>(4),
          in.Next<Form>(3),
          in.Next<uint32_t>(0x1p31),
          in.NextOrNone(0x1p31),
          static_cast<uint32_t>(in.NextOrNone(kQueues)),
          in.Next<bool>(2)};
}

Step ReadStep(Numbers& in) {
  return {in.Next<uint32_t>(0x1p31), in.Next<bool>(2), in.List(ReadPort), in.List(ReadPort)};
}

Lane ReadLane(Numbers& in) { return {in.NextOrNone(0x1p31), in.Next<uint32_t>(0x1p31), in.List(ReadStep)}; }

}  // namespace

Program DecodeProgram(std::span<const double> numbers) {
  Numbers in(numbers);
  return {in.List(ReadLane), in.Next<uint64_t>(), in.Next<uint32_t>(0x1p17)};
}

}  // namespace ccl
