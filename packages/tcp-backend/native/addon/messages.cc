#include "addon/messages.h"

#include <sys/socket.h>

#include <cerrno>
#include <optional>

#include "addon/binding.h"
#include "links/mailbox.h"
#include "links/shm.h"

namespace ccl {
namespace {

std::span<std::byte> BytesOf(const Napi::Value& array) {
  void* data = nullptr;
  size_t length = 0;
  NAPI_THROW_IF_FAILED(array.Env(),
                       napi_get_typedarray_info(array.Env(), array, nullptr, &length, &data, nullptr, nullptr));
  return {static_cast<std::byte*>(data), length};
}

Napi::Value OutcomeOf(Napi::Env env, ssize_t result) {
  return Napi::Number::New(env, result >= 0 ? result : errno == EAGAIN || errno == EINTR ? 0 : -errno);
}

Napi::Value Send(const Napi::CallbackInfo& info) {
  const auto bytes = BytesOf(info[1]);
  return OutcomeOf(info.Env(),
                   send(info[0].As<Napi::Number>(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
}

Napi::Value Receive(const Napi::CallbackInfo& info) {
  const auto room = BytesOf(info[1]);
  return OutcomeOf(info.Env(), recv(info[0].As<Napi::Number>(), room.data(), room.size(), MSG_DONTWAIT));
}

Napi::Value OpenMailbox(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto [own, peer] = std::pair(info[0].As<Napi::Object>(), info[1].As<Napi::Object>());
  const Capacity capacity = CapacityOf(info[2].As<Napi::Object>());
  const auto box = std::make_shared<std::optional<Mailbox>>(
      std::in_place, Descriptor::CopyOf(IntegerAt(own, "segment")), MailboxOffset(capacity, IntegerAt(peer, "rank")),
      Descriptor::CopyOf(IntegerAt(peer, "segment")), MailboxOffset(capacity, IntegerAt(own, "rank")));
  auto mailbox = Napi::Object::New(env);
  mailbox.Set("put", Napi::Function::New(env, [box](const Napi::CallbackInfo& call) {
                return Napi::Boolean::New(call.Env(), box->value().Put(BytesOf(call[0])));
              }));
  mailbox.Set("take", Napi::Function::New(env, [box](const Napi::CallbackInfo& call) {
                const auto room = BytesOf(call[0]);
                if (room.size() < Mailbox::kRingBytes) throw std::invalid_argument("the room is too small");
                return Napi::Number::New(call.Env(), box->value().Take(room.first<Mailbox::kRingBytes>()));
              }));
  mailbox.Set("setOpen", Napi::Function::New(env, [box](const Napi::CallbackInfo& call) {
                box->value().SetOpen(call[0].As<Napi::Boolean>());
              }));
  mailbox.Set("countReadFromSocket", Napi::Function::New(env, [box](const Napi::CallbackInfo& call) {
                box->value().CountReadFromSocket(call[0].As<Napi::Number>());
              }));
  mailbox.Set("close", Napi::Function::New(env, [box](const Napi::CallbackInfo&) { box->reset(); }));
  return mailbox;
}

}  // namespace

void ExportMessages(Napi::Env env, Napi::Object exports) {
  exports.Set("send", Napi::Function::New<Send>(env));
  exports.Set("receive", Napi::Function::New<Receive>(env));
  exports.Set("openMailbox", Napi::Function::New<OpenMailbox>(env));
}

}  // namespace ccl
