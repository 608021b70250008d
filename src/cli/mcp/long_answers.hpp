#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>

namespace modproof::cli {

// An agent pays for all that it reads, so it gets a long answer in parts. The last few are kept.
class LongAnswers {
 public:
  // The text, or its start and how to get more.
  std::string first_part(std::string text);
  // Throws if that answer is gone.
  std::string part(std::size_t answer, std::size_t from);

 private:
  std::mutex mutex_;
  std::map<std::size_t, std::string> kept_;
};

}  // namespace modproof::cli
