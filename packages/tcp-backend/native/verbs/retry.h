#pragma once

#include <cerrno>
#include <chrono>
#include <thread>

namespace ccl::verbs {

// Makes a call that returns an error number, and again with growing pauses while that is ETIMEDOUT and `limit` lasts.
template <typename Call>
int RetryWhileTimedOut(std::chrono::milliseconds limit, Call call) {
  const auto end = std::chrono::steady_clock::now() + limit;
  for (std::chrono::milliseconds pause(10);; pause *= 2) {
    const int error = call();
    if (error != ETIMEDOUT || std::chrono::steady_clock::now() + pause > end) return error;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace ccl::verbs
