// modproof-put-back GAME is what the keeper runs when the game is gone, with the game's lock still in hand.

#include <cstdio>

#include "runner/guard/journal.hpp"

int main(int count, char** words) {
  if (count != 2) return 2;
  try {
    modproof::Journal(words[1]).finish(modproof::Journal::Since::our_game);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "[modproof] %s\n", error.what());
    return 1;
  }
}
