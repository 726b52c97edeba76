// What the files that know Node-API share.
#pragma once

#include <napi.h>

#include <cstdint>

#include "fault.h"
#include "links/link.h"

namespace ccl {

inline int IntegerAt(const Napi::Object& object, const char* name) {
  return object.Get(name).As<Napi::Number>().Int32Value();
}

inline Capacity CapacityOf(const Napi::Object& options) {
  return {static_cast<size_t>(IntegerAt(options, "tileBytes")), static_cast<size_t>(IntegerAt(options, "slots"))};
}

// User addresses fit a double exactly.
inline double AsNumber(const void* address) { return static_cast<double>(reinterpret_cast<uintptr_t>(address)); }

// Gives an object the fields of core's Fault.
inline Napi::Object Describe(Napi::Object object, const Fault& fault) {
  object.Set("code", fault.code);
  object.Set("message", fault.message);
  object.Set("call", fault.call);
  if (fault.peer >= 0) object.Set("peer", fault.peer);
  return object;
}

// A function that throws each Fault of `body` as an Error with its code.
template <typename Body>
Napi::Function FunctionOf(Napi::Env env, Body body) {
  return Napi::Function::New(env, [body](const Napi::CallbackInfo& info) {
    try {
      return body(info);
    } catch (const Fault& fault) {
      throw Napi::Error(info.Env(), Describe(Napi::Error::New(info.Env()).Value(), fault));
    }
  });
}

}  // namespace ccl
