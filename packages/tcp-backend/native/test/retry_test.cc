#include "verbs/retry.h"

#include <gtest/gtest.h>

namespace ccl::verbs {
namespace {

using namespace std::chrono_literals;

TEST(Retry, EndsWithTheFirstOutcomeThatIsNoTimeout) {
  for (const int outcome : {0, EINVAL}) {
    int calls = 0;
    EXPECT_EQ(RetryWhileTimedOut(1h, [&] { return ++calls < 3 ? ETIMEDOUT : outcome; }), outcome);
    EXPECT_EQ(calls, 3);
  }
}

TEST(Retry, GivesUpAtItsLimit) {
  EXPECT_EQ(RetryWhileTimedOut(50ms, [] { return ETIMEDOUT; }), ETIMEDOUT);
}

}  // namespace
}  // namespace ccl::verbs
