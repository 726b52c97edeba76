// Tensors in the layout of DLPack 1, and in the one before it, which has no version and no flags.
#include <atomic>
#include <vector>

#include "call.h"

namespace ccl {
namespace {

struct Tensor {
  void* data;
  int32_t device_type, device, dimensions;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;
  uint64_t byte_offset;
};

struct Unversioned {
  Tensor tensor;
  void* context;
  void (*deleter)(Unversioned*);
};

struct Versioned {
  uint32_t major, minor;
  void* context;
  void (*deleter)(Versioned*);
  uint64_t flags;
  Tensor tensor;
};

constexpr int32_t kCudaDevice = 2;
constexpr uint64_t kReadOnly = 1;
// A tensor that claims more is not one.
constexpr int32_t kMostDimensions = 64;

// A tensor that was given away. Its consumer may delete it on any thread, at any time, so that only leaves a mark.
struct Lent {
  Unversioned unversioned;
  Versioned versioned;
  std::vector<int64_t> shape, strides;
  std::atomic<bool> is_deleted = false;
};

template <typename Managed>
void MarkDeleted(Managed* managed) {
  static_cast<Lent*>(managed->context)->is_deleted = true;
}

// Calls `visit` with the tensor whose address, and whether it is versioned, are a function's arguments.
template <typename Visitor>
auto VisitTensor(const Napi::CallbackInfo& info, Visitor visit) {
  return info[1].ToBoolean() ? visit(HandleOf<Versioned*>(info[0])) : visit(HandleOf<Unversioned*>(info[0]));
}

Napi::Value ReadTensor(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  auto found = Napi::Object::New(env);
  if (info[1].ToBoolean()) {
    const auto* versioned = HandleOf<Versioned*>(info[0]);
    if (versioned->major != 1) return env.Undefined();
    found.Set("isReadOnly", (versioned->flags & kReadOnly) != 0);
  }
  const Tensor tensor = VisitTensor(info, [](auto* managed) { return managed->tensor; });
  if (tensor.dimensions < 0 || tensor.dimensions > kMostDimensions || (tensor.dimensions > 0 && !tensor.shape))
    return env.Undefined();
  const auto list = [&](const int64_t* numbers) {
    auto array = Napi::Array::New(env);
    for (int32_t i = 0; i < tensor.dimensions; i++) array.Set(i, static_cast<double>(numbers[i]));
    return array;
  };
  found.Set("pointer", Napi::BigInt::New(env, reinterpret_cast<uint64_t>(tensor.data) + tensor.byte_offset));
  found.Set("deviceType", tensor.device_type);
  found.Set("device", tensor.device);
  found.Set("code", tensor.code);
  found.Set("bits", tensor.bits);
  found.Set("lanes", tensor.lanes);
  found.Set("shape", list(tensor.shape));
  if (tensor.strides) found.Set("strides", list(tensor.strides));
  return found;
}

void DeleteTensor(const Napi::CallbackInfo& info) {
  VisitTensor(info, [](auto* managed) {
    if (managed->deleter) managed->deleter(managed);
  });
}

Napi::Value LendTensor(const Napi::CallbackInfo& info) {
  const auto given = info[0].As<Napi::Object>();
  const auto number = [&](const char* name) { return given.Get(name).As<Napi::Number>().Int32Value(); };
  const auto list = [&](const char* name) {
    const auto array = given.Get(name).As<Napi::Array>();
    std::vector<int64_t> numbers;
    for (uint32_t i = 0; i < array.Length(); i++) numbers.push_back(array.Get(i).As<Napi::Number>().Int64Value());
    return numbers;
  };
  auto* lent = new Lent{{}, {}, list("shape"), list("strides")};
  const Tensor tensor{HandleOf(given.Get("pointer")),
                      kCudaDevice,
                      number("device"),
                      static_cast<int32_t>(lent->shape.size()),
                      static_cast<uint8_t>(number("code")),
                      static_cast<uint8_t>(number("bits")),
                      1,
                      lent->shape.data(),
                      lent->strides.data(),
                      0};
  lent->unversioned = {tensor, lent, MarkDeleted<Unversioned>};
  lent->versioned = {1, 1, lent, MarkDeleted<Versioned>, 0, tensor};
  return info[1].ToBoolean() ? ValueOf(info.Env(), &lent->versioned) : ValueOf(info.Env(), &lent->unversioned);
}

Napi::Value ReclaimTensor(const Napi::CallbackInfo& info) {
  const auto* lent = static_cast<Lent*>(VisitTensor(info, [](auto* managed) { return managed->context; }));
  const bool is_deleted = lent->is_deleted;
  if (is_deleted) delete lent;
  return Napi::Boolean::New(info.Env(), is_deleted);
}

}  // namespace

void AddTensors(Napi::Object exports) {
  exports.Set("readTensor", Napi::Function::New<ReadTensor>(exports.Env()));
  exports.Set("deleteTensor", Napi::Function::New<DeleteTensor>(exports.Env()));
  exports.Set("lendTensor", Napi::Function::New<LendTensor>(exports.Env()));
  exports.Set("reclaimTensor", Napi::Function::New<ReclaimTensor>(exports.Env()));
}

}  // namespace ccl
