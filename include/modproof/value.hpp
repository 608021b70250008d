// The JSON values and the errors that pass between a mod and the host.
#pragma once

#include <modproof/abi.h>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace modproof {

// Any exception from a handler is an error reply. This one also chooses what it means to a test (abi.h).
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, modproof_status status = MODPROOF_FAILED)
      : std::runtime_error(message), status_(status) {}
  modproof_status status() const { return status_; }

 private:
  modproof_status status_;
};

inline Failure invalid(const std::string& message) { return Failure(message, MODPROOF_INVALID); }
inline Failure absent(const std::string& message) { return Failure(message, MODPROOF_ABSENT); }

// The double that prints as the float does, so that 0.52f equals the 0.52 of a test file.
inline double widen(float number) {
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  double wide = number;
  std::from_chars(digits.data(), end, wide);
  return wide;
}

class Value {
 public:
  Value() = default;
  template <std::integral T>
  Value(T number)
      : kind_(std::same_as<T, bool> ? MODPROOF_BOOL : MODPROOF_NUMBER), number_(static_cast<double>(number)) {}
  Value(double number) : kind_(MODPROOF_NUMBER), number_(number) {}
  Value(float number) : Value(widen(number)) {}
  Value(std::string text) : kind_(MODPROOF_TEXT), text_(std::move(text)) {}
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  template <class T>
  Value(const std::vector<T>& items) : kind_(MODPROOF_LIST), items_(items.begin(), items.end()) {}

  explicit Value(const modproof_value& view) : kind_(view.kind), number_(view.number) {
    if (kind_ == MODPROOF_TEXT) text_.assign(view.text, view.size);
    if (kind_ != MODPROOF_LIST && kind_ != MODPROOF_OBJECT) return;
    for (const modproof_value& item : std::span(view.items, view.size)) {
      items_.emplace_back(item);
      if (kind_ == MODPROOF_OBJECT) keys_.emplace_back(item.key);
    }
  }

  template <class... Items>
  static Value list(const Items&... items) {
    Value result;
    result.kind_ = MODPROOF_LIST;
    (result.items_.emplace_back(items), ...);
    return result;
  }

  // Keys and values in turn: `Value::object("press", "a", "ms", 250)`.
  static Value object() {
    Value result;
    result.kind_ = MODPROOF_OBJECT;
    return result;
  }
  template <class First, class... Rest>
  static Value object(std::string_view key, const First& value, const Rest&... rest) {
    Value result = object(rest...);
    result.keys_.emplace(result.keys_.begin(), key);
    result.items_.emplace(result.items_.begin(), value);
    return result;
  }

  void push_back(Value item) { items_.push_back(std::move(item)); }
  // For a key that the object does not have yet; `set` searches for it first.
  void push_back(std::string key, Value item) {
    keys_.push_back(std::move(key));
    items_.push_back(std::move(item));
  }
  void set(std::string_view key, Value item) {
    const std::size_t position = find(key);
    if (position == keys_.size()) {
      keys_.emplace_back(key);
      items_.emplace_back();
    }
    items_[position] = std::move(item);
  }

  std::uint32_t kind() const { return kind_; }
  bool is_null() const { return kind_ == MODPROOF_NULL; }
  bool is_text() const { return kind_ == MODPROOF_TEXT; }
  const std::vector<Value>& items() const { return items_; }
  const std::vector<std::string>& keys() const { return keys_; }
  std::size_t size() const { return items_.size(); }

  // What is not there is null.
  const Value& operator[](std::integral auto index) const { return item(static_cast<std::size_t>(index)); }
  const Value& operator[](std::string_view key) const {
    return kind_ == MODPROOF_OBJECT ? item(find(key)) : item(items_.size());
  }

  // As bool, a number type, std::string or Value. Throws if it is something else.
  template <class T>
  T as() const {
    if constexpr (std::same_as<T, Value>) {
      return *this;
    } else if constexpr (std::same_as<T, bool>) {
      require(kind_ == MODPROOF_BOOL, "true or false");
      return number_ != 0;
    } else if constexpr (std::integral<T>) {
      require(kind_ == MODPROOF_NUMBER && number_ == std::trunc(number_), "a whole number");
      require(std::abs(number_) < 0x1p62 && std::in_range<T>(static_cast<std::int64_t>(number_)),
              "a whole number within range");
      return static_cast<T>(number_);
    } else if constexpr (std::floating_point<T>) {
      require(kind_ == MODPROOF_NUMBER, "a number");
      require(!std::isfinite(number_) || std::abs(number_) <= std::numeric_limits<T>::max(),
              "a number within range");
      return static_cast<T>(number_);
    } else {
      require(kind_ == MODPROOF_TEXT, "text");
      return text_;
    }
  }

  template <class T>
  T value_or(T fallback) const {
    return is_null() ? std::move(fallback) : as<T>();
  }

 private:
  friend class View;

  std::size_t find(std::string_view key) const {
    std::size_t position = 0;
    while (position < keys_.size() && keys_[position] != key) ++position;
    return position;
  }
  const Value& item(std::size_t position) const {
    static const Value nothing;
    return position < items_.size() ? items_[position] : nothing;
  }
  void require(bool holds, const char* expected) const {
    if (holds) return;
    constexpr std::array kinds{"nothing", "true or false", "a number", "text", "a list", "an object"};
    throw invalid(std::string("expected ") + expected + ", got " +
                  (is_text() ? '"' + text_ + '"' : kinds.at(kind_)));
  }

  std::uint32_t kind_ = MODPROOF_NULL;
  double number_ = 0;
  std::string text_;
  std::vector<Value> items_;
  std::vector<std::string> keys_;
};

// A Value in the form of the C interface. The Value must outlive it.
class View {
 public:
  explicit View(const Value& value) : root_(describe(value)) {}
  const modproof_value* get() const { return &root_; }

 private:
  modproof_value describe(const Value& value) {
    modproof_value view{value.kind_, value.number_, value.text_.data(), nullptr, value.text_.size(), nullptr};
    if (value.items_.empty()) return view;
    std::vector<modproof_value> items;
    items.reserve(value.size());
    for (std::size_t i = 0; i < value.size(); ++i) {
      items.push_back(describe(value.items_[i]));
      if (i < value.keys_.size()) items.back().key = value.keys_[i].c_str();
    }
    view.size = items.size();
    view.items = lists_.emplace_back(std::move(items)).data();
    return view;
  }

  std::vector<std::vector<modproof_value>> lists_;
  modproof_value root_;
};

inline void put(modproof_sink sink, const Value& value) { sink.put(sink.context, View(value).get()); }

// Receives the result of a call through the C interface.
class Receiver {
 public:
  modproof_sink sink() {
    return {[](void* self, const modproof_value* view) { static_cast<Receiver*>(self)->value_ = Value(*view); },
            this};
  }
  // The result, or a Failure if the status is an error.
  Value take(modproof_status status) {
    if (status == MODPROOF_OK || status == MODPROOF_PENDING) return std::move(value_);
    throw Failure(value_.is_text() ? value_.as<std::string>() : "failed without a message", status);
  }

 private:
  Value value_;
};

// Runs `body`, which returns a status, and turns an exception into a status and a message.
template <class Body>
modproof_status answer(modproof_sink sink, const Body& body) noexcept {
  try {
    return body();
  } catch (const Failure& failure) {
    put(sink, failure.what());
    return failure.status();
  } catch (const std::exception& error) {
    put(sink, error.what());
  } catch (...) {
    put(sink, "an exception that is no std::exception");
  }
  return MODPROOF_FAILED;
}

}  // namespace modproof
