#include "base/schema.h"

#include <gtest/gtest.h>

#include <limits>

namespace hg {
namespace {

struct Step {
  static constexpr std::string_view kName = "step";
  int64_t every = 0;
  void declare(Fields& f) { f.add("every", every).range(1).required(); }
};

struct Cosine {
  static constexpr std::string_view kName = "cosine";
  double floor = 0;
  void declare(Fields& f) { f.add("floor", floor).range(Range::fraction()); }
};

struct Schedule {
  std::variant<Step, Cosine> kind;
  void declare(Fields& f) { f.tag("type", kind, Tag::shorthand); }
};

/// A number, or two.
struct Pair {
  static constexpr const char* kTypeScript = "number | [number, number]";
  std::array<int, 2> values{1, 1};
  Result<> read(const Json& json, std::string_view name, const Place& place) {
    const std::vector<Json> items = json.isArray() ? json.items() : std::vector{json, json};
    if (items.size() != 2 || !items[0].isNumber()) return place.mustBe(name, "one number or two", json);
    values = {items[0].integer(), items[1].integer()};
    return {};
  }
  Json write() const { return std::vector{values[0], values[1]}; }
};

struct Run {
  enum class Monitor : uint8_t { loss, accuracy };
  int epochs = 1;
  bool shuffle = true;
  double clip = 0;
  double best = std::numeric_limits<double>::infinity();
  std::string name;
  Monitor monitor = Monitor::loss;
  std::optional<Schedule> schedule;
  std::vector<int> sizes;
  std::array<float, 2> point{};
  ByName<Run> parts;
  Pair kernel;
  std::optional<Json> extra;

  void declare(Fields& f) {
    f.add("epochs", epochs).range(1, 9);
    f.add("shuffle", shuffle);
    f.add("clip", clip).range(Range::positive());
    f.add("best", best).nonFinite();
    f.add("name", name).length(1, 4);
    f.add("monitor", monitor).oneOf({"loss", "accuracy"});
    f.add("schedule", schedule);
    f.add("sizes", sizes).range(1, 8).length(1, 3);
    f.add("point", point);
    f.add("parts", parts);
    f.add("kernel", kernel);
    f.add("extra", extra).nullable();
    f.host("onEpoch", "() => void");
  }
  Result<> check(const Place& place) const {
    return clip > 0 && !shuffle ? place.refuse("clip needs shuffle") : Result<>{};
  }
};

/// What is written after reading, or else the message.
std::string reread(std::string_view text) {
  const Result<Run> run = readAs<Run>(*Json::parse(text), {"fit", "invalidOption"});
  return run ? writeJson(*run).dump() : run.error().message();
}

TEST(Schema, WritesDefaultsAndLeavesOutWhatWasNotGiven) {
  EXPECT_EQ(reread(R"({"onEpoch":true,"extra":null})"),
            R"({"epochs":1,"shuffle":true,"best":"Infinity","monitor":"loss","point":[0,0],"parts":{},)"
            R"("kernel":[1,1],"extra":null})");
}

TEST(Schema, ReadsWhatItWrites) {
  const std::string text =
      cat(R"({"epochs":3,"shuffle":true,"clip":0.5,"best":"NaN","name":"a","monitor":"accuracy",)",
          R"("schedule":{"type":"step","every":900719925474099},"sizes":[1,8],"point":[1,2],"parts":{"__proto__":)",
          reread(R"({"schedule":"cosine"})"), R"(},"kernel":[2,3],"extra":[1]})");
  EXPECT_EQ(reread(text), text);
}

TEST(Schema, NamesThePlaceAndTheCure) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {R"({"epochs":0,"shufle":1})", R"(fit: unknown option "shufle"; did you mean "shuffle"?)"},
      {R"({"epochs":1.5})", "fit: epochs must be a whole number from 1 to 9, but got 1.5"},
      {R"({"shuffle":null})", "fit: shuffle must be true or false, but got null"},
      {R"({"name":""})", R"(fit: name must be text of 1 to 4 bytes, but got "")"},
      {R"({"monitor":"los"})", R"(fit: unknown monitor "los"; did you mean "loss"?)"},
      {R"({"sizes":[9]})", "fit: sizes must be a list of 1 to 3 numbers, each a whole number from 1 to 8, but got [9]"},
      {R"({"point":[1]})", "fit: point must be a list of 2 numbers, each a finite number, but got [1]"},
      {R"({"schedule":{}})", R"(fit: schedule: type is missing; use one of "step", "cosine")"},
      {R"({"schedule":"step"})", "fit: schedule (step): every is missing; give a whole number of at least 1"},
      {R"({"parts":{"a":{"kernel":"x"}}})", R"(fit: parts["a"]: kernel must be one number or two, but got "x")"},
      {R"({"clip":1,"shuffle":false})", "fit: clip needs shuffle"},
      {"true", "fit: expects an object, but got true; give {} for the defaults, or leave it out"},
  };
  for (const auto& [text, message] : cases) EXPECT_EQ(reread(text), message);
}

}  // namespace
}  // namespace hg
