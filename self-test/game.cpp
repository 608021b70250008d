// A game as small as can be: it scores and saves when the space bar is pressed, and misbehaves on demand.

#include <chrono>
#include <cstdio>
#include <fstream>
#include <thread>

#include "window.hpp"

#ifdef _WIN32
#define MODPROOF_ROW __declspec(dllexport)
#else
#define MODPROOF_ROW
#endif

extern "C" {
MODPROOF_ROW int score = 0;
MODPROOF_ROW double seconds = 0;
MODPROOF_ROW int trouble = 0;
}

namespace {

constexpr const char* save_file = "saves/score.txt";

[[noreturn]] void play() {
  std::ifstream(save_file) >> score;
  std::printf("score %d\n", score);
  std::ofstream(save_file) << score;
  open_window();
  for (const auto begun = std::chrono::steady_clock::now();; show_blue()) {
    if (was_space_pressed()) std::ofstream(save_file) << ++score;
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begun).count();
    volatile int* volatile nowhere = nullptr;
    if (trouble == 1) *nowhere = 1;
    if (trouble == 2) hang_with_child();
  }
}

}  // namespace

int main(int count, char** /*words*/) {
  try {
    if (count == 1) play();
    std::this_thread::sleep_for(std::chrono::minutes(2));
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 1;
  }
}
