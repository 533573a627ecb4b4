// Long work as a coroutine, which the host runs a slice at a time so that a page stays responsive.
#pragma once

#include <coroutine>
#include <utility>

namespace hg::data {

/// The return type of a function that ends each slice with `co_yield {}`. Nothing runs until the first `advance`.
class Steps {
 public:
  // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): the language's names.
  struct promise_type {
    Steps get_return_object() { return Steps(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(std::suspend_always pause) { return pause; }
    void return_void() {}
    void unhandled_exception() {}
  };
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

  Steps() = default;
  Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Steps& operator=(Steps other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Steps() {
    if (handle_) handle_.destroy();
  }

  /// Does a slice, and says whether any is left.
  bool advance() {
    if (handle_ && !handle_.done()) handle_.resume();
    return handle_ && !handle_.done();
  }

 private:
  explicit Steps(std::coroutine_handle<> handle) : handle_(handle) {}

  std::coroutine_handle<> handle_;
};

}  // namespace hg::data
