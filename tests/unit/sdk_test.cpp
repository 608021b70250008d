#include <gmock/gmock.h>

#include <memory>
#include <modproof/task.hpp>
#include <modproof/value.hpp>

namespace modproof {
namespace {

Task<int> count_frames(int frames, std::shared_ptr<int> seen) {
  for (int frame = 0; frame < frames; ++frame) {
    co_await next_frame;
    ++*seen;
  }
  if (frames < 0) throw Failure("negative");
  co_return frames;
}

Task<int> add_up(int first, int second, std::shared_ptr<int> seen) {
  const int a = co_await count_frames(first, seen);
  const int b = co_await count_frames(second, seen);
  co_return a + b;
}

TEST(Task, TakesOnePollAFrameThroughNestedTasks) {
  const auto seen = std::make_shared<int>(0);
  Task<int> task = add_up(2, 1, seen);
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_FALSE(task.poll());
    EXPECT_EQ(*seen, frame);
  }
  ASSERT_TRUE(task.poll());
  EXPECT_EQ(task.take(), 3);
}

TEST(Task, PassesOnExceptionsAndCleansUpWhenCancelled) {
  const auto seen = std::make_shared<int>(0);
  {
    Task<int> failing = add_up(0, -1, seen);
    ASSERT_TRUE(failing.poll());
    EXPECT_THROW(failing.take(), Failure);
    Task<int> cancelled = add_up(5, 5, seen);
    EXPECT_FALSE(cancelled.poll());
  }
  EXPECT_EQ(seen.use_count(), 1);
}

TEST(Value, SurvivesTheCInterface) {
  const Value sent = Value::object("list", Value::list(1, "two", Value::list(), Value::list(true)), "float", 0.52F);
  const Value received(*View(sent).get());
  EXPECT_EQ(received["list"][1].as<std::string>(), "two");
  EXPECT_EQ(received["list"][2].size(), 0U);
  EXPECT_TRUE(received["list"][3][0].as<bool>());
  EXPECT_EQ(received["float"].as<double>(), 0.52);
  EXPECT_TRUE(received["absent"][7].is_null());
}

TEST(Value, RefusesToBeWhatItIsNot) {
  EXPECT_THROW(Value(1.5).as<int>(), Failure);
  EXPECT_THROW(Value(-1).as<unsigned>(), Failure);
  EXPECT_THROW(Value("1").as<double>(), Failure);
  EXPECT_THROW(Value(1).as<bool>(), Failure);
}

}  // namespace
}  // namespace modproof
