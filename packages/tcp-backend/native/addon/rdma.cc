#include "addon/rdma.h"

#include <cstring>

#include "addon/backing_store.h"
#include "addon/binding.h"
#include "links/verbs.h"
#include "verbs/gateway.h"

namespace ccl {
namespace {

using namespace verbs;
using Info = const Napi::CallbackInfo&;

// A thread of Node's pool waits no longer than this, so that Node never waits for it to exit.
constexpr int kLongestSleepMs = 100;

// What JavaScript ends by calling close(), and otherwise by collecting it.
template <typename T>
class Closable {
 public:
  template <typename... Arguments>
  explicit Closable(Napi::Object owner, Arguments&&... arguments) : value_(std::make_shared<std::optional<T>>()) {
    value_->emplace(std::forward<Arguments>(arguments)...);
    owner.Set("close", Napi::Function::New(owner.Env(), [value = value_](Info) { value->reset(); }));
  }

  T& operator*() const { return *value_ ? **value_ : throw Fault{"CLOSED", "the RDMA device has been closed"}; }
  T* operator->() const { return &**this; }

 private:
  std::shared_ptr<std::optional<T>> value_;
};

using LinkConnections = Closable<std::map<uint32_t, std::unique_ptr<Connection>>>;

uint64_t Whole(Napi::Value value) { return static_cast<uint64_t>(value.As<Napi::Number>().Int64Value()); }
uint32_t Small(Napi::Value value) { return value.As<Napi::Number>().Uint32Value(); }

std::vector<uint32_t> ListOf(Napi::Value value) {
  const auto array = value.As<Napi::Array>();
  std::vector<uint32_t> list(array.Length());
  for (uint32_t i = 0; i < list.size(); i++) list[i] = Small(array.Get(i));
  return list;
}

// An address travels as 32-bit words, which any collective can carry.
constexpr size_t kAddressWords = sizeof(Address) / sizeof(uint32_t);

Napi::Array WordsOf(Napi::Env env, const Address& address) {
  uint32_t words[kAddressWords];
  memcpy(words, &address, sizeof words);
  auto array = Napi::Array::New(env);
  for (const uint32_t word : words) array.Set(array.Length(), word);
  return array;
}

Address AddressOf(Napi::Value value) {
  const std::vector<uint32_t> words = ListOf(value);
  if (words.size() != kAddressWords) throw Fault{"PROTOCOL", "an RDMA address has the wrong length"};
  Address address;
  memcpy(&address, words.data(), sizeof address);
  return address;
}

Place PlaceOf(Napi::Value value) {
  const auto place = value.As<Napi::Object>();
  return {Whole(place.Get("address")), Small(place.Get("key"))};
}

Napi::Object ValueOf(Napi::Env env, Place place) {
  auto value = Napi::Object::New(env);
  value.Set("address", static_cast<double>(place.address));
  value.Set("key", place.key);
  return value;
}

// Adds what links and gateways both need to be connected. `find` gives the connection to a peer.
template <typename Find>
void AddConnecting(Napi::Object owner, Find find) {
  const Napi::Env env = owner.Env();
  owner.Set("numberFor", FunctionOf(env, [find](Info info) {
              return Napi::Number::New(info.Env(), find(Small(info[0])).number());
            }));
  owner.Set("connect",
            FunctionOf(env, [find](Info info) { find(Small(info[0])).Connect(AddressOf(info[1]), Small(info[2])); }));
}

Napi::Value NewLinks(const std::shared_ptr<const Device>& device, Info info) {
  auto owner = Napi::Object::New(info.Env());
  const LinkConnections connections(owner);
  for (const uint32_t peer : ListOf(info[0])) connections->emplace(peer, NewLinkConnection(device));
  AddConnecting(owner, [connections](uint32_t peer) -> Connection& { return *connections->at(peer); });
  owner.Set("handle", Napi::External<LinkConnections>::New(info.Env(), new LinkConnections(connections),
                                                           [](Napi::Env, LinkConnections* dead) { delete dead; }));
  return owner;
}

// It has its own copy of the descriptor, so that a gateway can be closed meanwhile.
class Sleeper final : public Napi::AsyncWorker {
 public:
  Sleeper(const Napi::Function& wake, int fd) : AsyncWorker(wake), descriptor_(Descriptor::CopyOf(fd)) {}

  void Execute() override {
    pollfd watched{descriptor_.get(), POLLIN, 0};
    poll(&watched, 1, kLongestSleepMs);
  }

 private:
  const Descriptor descriptor_;
};

Napi::Value Collect(Gateway& gateway, Napi::Env env) {
  auto outcomes = Napi::Array::New(env);
  for (const auto& [id, peer, fault] : gateway.Collect()) {
    auto outcome = Napi::Object::New(env);
    outcome.Set("id", static_cast<double>(id));
    outcome.Set("peer", peer);
    if (fault) outcome.Set("fault", Describe(Napi::Object::New(env), Blamed(static_cast<int>(peer), *fault)));
    outcomes.Set(outcomes.Length(), outcome);
  }
  return outcomes;
}

Napi::Value NewGateway(const std::shared_ptr<const Device>& device, Info info) {
  const Napi::Env env = info.Env();
  auto owner = Napi::Object::New(env);
  const Closable<Gateway> gateway(owner, device, ListOf(info[0]));
  AddConnecting(owner, [gateway](uint32_t peer) -> Connection& { return gateway->To(peer); });
  for (const auto& [name, verb] : {std::pair{"write", Verb::kWrite}, std::pair{"read", Verb::kRead}}) {
    owner.Set(name, FunctionOf(env, [gateway, verb = verb](Info call) {
                gateway->To(Small(call[0]))
                    .Submit({verb, PlaceOf(call[1]), PlaceOf(call[2]), Whole(call[3]), {}, Whole(call[4])});
              }));
  }
  owner.Set("collect", FunctionOf(env, [gateway](Info call) { return Collect(*gateway, call.Env()); }));
  owner.Set("arm", FunctionOf(env, [gateway](Info) {
              gateway->completions()->Acknowledge();
              gateway->completions()->Arm();
            }));
  owner.Set("sleep", FunctionOf(env, [gateway](Info call) {
              (new Sleeper(call[0].As<Napi::Function>(), gateway->completions()->descriptor()))->Queue();
            }));
  return owner;
}

struct Registration {
  Registration(std::shared_ptr<const Device> device, Region::Span span, int access, Napi::Value buffer)
      : memory(buffer.IsArrayBuffer() ? ShareMemoryOf(static_cast<napi_value>(buffer)) : nullptr),
        reference(buffer.IsObject() ? Napi::Persistent(buffer.As<Napi::Object>()) : Napi::ObjectReference()),
        region(std::move(device), span, access) {}

  const std::shared_ptr<void> memory;
  const Napi::ObjectReference reference;
  const Region region;
};

Napi::Value Register(const std::shared_ptr<const Device>& device, Info info) {
  const auto given = info[0].As<Napi::Object>();
  const Napi::Value buffer = given.Get("buffer"), dmabuf = given.Get("dmabuf");
  const Region::Span span{Whole(given.Get("address")), Whole(given.Get("bytes")),
                          dmabuf.IsUndefined() ? -1 : static_cast<int>(Small(dmabuf))};
  const std::string access = info[1].As<Napi::String>();
  // Only a window is written by peers. Its program may watch for a flag behind other data, so its order stays strict.
  const int flags = (access != "none" ? IBV_ACCESS_REMOTE_READ : 0) |
                    (access == "all" ? IBV_ACCESS_REMOTE_WRITE : verbs::kRelaxedOrdering);
  auto owner = Napi::Object::New(info.Env());
  const Closable<Registration> registration(owner, device, span, flags, buffer);
  owner.Set("local", ValueOf(info.Env(), registration->region.local()));
  owner.Set("remote", ValueOf(info.Env(), registration->region.remote()));
  owner.Set("isDetachable", buffer.IsArrayBuffer() && IsDetachable(static_cast<napi_value>(buffer)));
  return owner;
}

Napi::Value OpenDevice(Info info) {
  const Napi::Env env = info.Env();
  const auto given = info[0].As<Napi::Object>();
  const auto byte_at = [&](const char* name) { return static_cast<uint8_t>(IntegerAt(given, name)); };
  auto owner = Napi::Object::New(env);
  const Closable<std::shared_ptr<const Device>> device(
      owner, std::make_shared<Device>(Device::Options{given.Get("device").As<Napi::String>(), byte_at("port"),
                                                      byte_at("gidIndex"), byte_at("timeout"), byte_at("trafficClass"),
                                                      byte_at("serviceLevel"),
                                                      static_cast<uint16_t>(IntegerAt(given, "partitionIndex"))}));
  owner.Set("address", WordsOf(env, (*device)->address()));
  owner.Set("newLinks", FunctionOf(env, [device](Info call) { return NewLinks(*device, call); }));
  owner.Set("newGateway", FunctionOf(env, [device](Info call) { return NewGateway(*device, call); }));
  owner.Set("register", FunctionOf(env, [device](Info call) { return Register(*device, call); }));
  return owner;
}

}  // namespace

void ExportRdma(Napi::Env env, Napi::Object exports) { exports.Set("openRdma", FunctionOf(env, OpenDevice)); }

std::unique_ptr<Link> TakeVerbsLink(const Napi::Object& connections, uint32_t peer, Capacity capacity) {
  const LinkConnections& all = *connections.Get("handle").As<Napi::External<LinkConnections>>().Data();
  std::unique_ptr<Connection> connection = std::move(all->at(peer));
  all->erase(peer);
  return MakeVerbsLink(std::move(connection), capacity);
}

}  // namespace ccl
