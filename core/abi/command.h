// A command is a plain function from a request to a reply, and a row of a table. The row reads the request strictly,
// and tells the generator of src/base/core/commands.ts both types.
//
//   struct Shuffle {
//     int rows = 0;
//     void declare(Fields& f) { f.add("rows", rows); }
//   };
//   TypedArray<int> shuffle(const Shuffle& request);
//   constexpr std::array kCommands{command<shuffle>("shuffle")};
//
// Requests and replies are any types of base/schema.h, with the arrays of base/typed_array.h at any depth. A function
// may leave out either, and may give a Result. A request's own fields are required unless they are std::optional or
// have byDefault(). A number in a reply may be NaN or infinite.
//
// A first parameter `State&` is the one State that an instance of a module has, and so is a member function's `this`.
#pragma once

#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "base/result.h"
#include "base/schema.h"
#include "base/typed_array.h"

namespace hg::abi {

/// One run of a command, as its row sees it.
class Call;

struct Command {
  const char* name;
  /// Null where there is none.
  const schema::Type* request;
  const schema::Type* reply;
  void (*run)(Call& call);
};

using Commands = std::span<const Command>;

/// Gives false if the request was refused.
bool readRequest(Call& call, void* request);
/// The host copies the reply, and its arrays, before this returns.
void sendReply(Call& call, const void* reply);
void sendError(Call& call, const Error& error);

template <class State>
State& stateOf() {
  static State state;
  return state;
}

/// A part of a request that a user wrote. It has T's type in TypeScript, and its errors name the user's own call.
template <class T>
class UserInput {
 public:
  Result<T> read(const std::string& caller) const { return readAs<T>(json_, {caller, "invalidOption"}); }

  void declare(Fields& f) {
    if (schema::kDescribing) return described_.declare(f);
    f.place.code = "invalidOption";
    f.rest(json_);
  }

 private:
  Json json_;
  T described_;
};

namespace detail {

/// Stands for a state, a request or a reply that a function does not have.
struct None {
  void declare(Fields& /*f*/) {}
};

template <class T>
concept Record = requires(T value, Fields& fields) { value.declare(fields); };

template <class T>
struct AllRequired : T {
  void declare(Fields& f) {
    f.requireAll();
    T::declare(f);
  }
};

template <class T>
struct ValueOf : std::type_identity<T> {};
template <class T>
struct ValueOf<Result<T>> : std::type_identity<T> {};

template <class S, class Parameter>
struct Takes {
  using State = S;
  using Plain = std::remove_cvref_t<Parameter>;
  using Request = std::conditional_t<Record<Plain>, AllRequired<Plain>, Plain>;
};

// Only the return types of these matter.
template <class R>
Takes<None, None> parametersOf(R (*)());
template <class R, class P>
std::conditional_t<std::is_reference_v<P> && !std::is_const_v<std::remove_reference_t<P>>,
                   Takes<std::remove_reference_t<P>, None>, Takes<None, P>>
    parametersOf(R (*)(P));
template <class R, class S, class P>
Takes<std::remove_const_t<S>, P> parametersOf(R (*)(S&, P));
template <class R, class S>
Takes<S, None> parametersOf(R (S::*)());
template <class R, class S>
Takes<S, None> parametersOf(R (S::*)() const);
template <class R, class S, class P>
Takes<S, P> parametersOf(R (S::*)(P));
template <class R, class S, class P>
Takes<S, P> parametersOf(R (S::*)(P) const);

template <auto kFunction>
struct Binding {
  using Parameters = decltype(parametersOf(kFunction));
  using State = typename Parameters::State;
  using Request = typename Parameters::Request;
  static constexpr bool kHasState = !std::is_same_v<State, None>;
  static constexpr bool kHasRequest = !std::is_same_v<typename Parameters::Plain, None>;

  [[gnu::always_inline]] static decltype(auto) invoke([[maybe_unused]] Request& request) {
    if constexpr (kHasState && kHasRequest) {
      return std::invoke(kFunction, stateOf<State>(), std::move(request));
    } else if constexpr (kHasState) {
      return std::invoke(kFunction, stateOf<State>());
    } else if constexpr (kHasRequest) {
      return kFunction(std::move(request));
    } else {
      return kFunction();
    }
  }

  using Outcome = std::remove_cvref_t<decltype(invoke(std::declval<Request&>()))>;
  using Reply = typename ValueOf<Outcome>::type;

  static void run(Call& call) {
    Request request{};
    if (!readRequest(call, &request)) return;
    if constexpr (std::is_void_v<Outcome>) {
      invoke(request);
      sendReply(call, nullptr);
    } else if constexpr (const Outcome& outcome = invoke(request); std::is_same_v<Outcome, Reply>) {
      sendReply(call, &outcome);
    } else if (!outcome) {
      sendError(call, outcome.error());
    } else if constexpr (std::is_void_v<Reply>) {
      sendReply(call, nullptr);
    } else {
      sendReply(call, &*outcome);
    }
  }
};

}  // namespace detail

template <auto kFunction>
constexpr Command command(const char* name) {
  using Binding = detail::Binding<kFunction>;
  Command row{name, nullptr, nullptr, Binding::run};
  if constexpr (Binding::kHasRequest) row.request = &schema::kTypeOf<typename Binding::Request>;
  if constexpr (!std::is_void_v<typename Binding::Reply>) row.reply = &schema::kTypeOf<typename Binding::Reply>;
  return row;
}

}  // namespace hg::abi
