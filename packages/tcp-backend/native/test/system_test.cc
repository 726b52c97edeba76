#include "system.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <thread>
#include <vector>

namespace ccl {
namespace {

std::vector<int> AllowedCores() {
  cpu_set_t set;
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; core++) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

TEST(MoveOffCores, MovesTheThreadAndLeavesItUnpinned) {
  const std::vector<int> allowed = AllowedCores();
  if (allowed.size() < 2) GTEST_SKIP() << "it needs two cores";
  // The scheduler is free to move the thread back at once, and now and then does.
  int moves = 0;
  for (int trial = 0; trial < 100; trial++) {
    const int cores[] = {-1, sched_getcpu()};
    MoveOffCores(cores);
    moves += sched_getcpu() != cores[1];
    ASSERT_EQ(AllowedCores(), allowed);
  }
  EXPECT_GT(moves, 25);
}

TEST(MoveOffCores, KeepsAPinnedThreadPinned) {
  std::thread([] {
    const int core = AllowedCores()[0];
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(core, &set);
    ASSERT_EQ(sched_setaffinity(0, sizeof set, &set), 0);
    for (const int taken : {core, core + 1}) {
      MoveOffCores({&taken, 1});
      EXPECT_EQ(AllowedCores(), std::vector{core});
    }
  }).join();
}

}  // namespace
}  // namespace ccl
