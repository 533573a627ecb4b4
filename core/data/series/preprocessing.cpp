#include "data/series/preprocessing.h"

#include <algorithm>
#include <array>

#include "base/shape.h"

namespace hg::series {
namespace {

Json migratedClock(const Json& old) {
  Json clock = Json::object(
      {{"unit", old["unit"]}, {"step", old["step"]}, {"averaged", old["averaged"].boolean()}, {"local", false}});
  if (old["unit"].string() != "weekday") return clock;
  clock.set("unit", "millisecond");
  clock.set("step", kDay);
  clock.set("calendar", writeJson(Calendar{.open = {{0, 5}}, .hasExceptions = false}));
  return clock;
}

/// Version 1 scaled in a straight line up to a million deviations, as a range of a third of that does.
Json migratedTransform(double mean, double scale) {
  const double reach = 1e6 / 3 * scale;
  return writeJson(data::NumberTransform{mean, scale, data::Interval{mean - reach, mean + reach}});
}

Json migrated(const Json& old) {
  Json stored = Json::object({{"kind", "series"}, {"version", kVersion}, {"nonNegative", false}, {"onlySorts", true}});
  for (const char* key : {"schema", "time", "group", "maxGap", "fields", "plan", "learnedUntil"}) {
    if (!old[key].isNull()) stored.set(key, old[key]);
  }
  stored.set("timeColumns",
             old["time"].isString() ? writeJson(std::vector<TimeColumn>{{old["time"].string()}}) : Json::array());
  stored.set("clock", migratedClock(old["clock"]));
  stored.set("change", migratedTransform(0, old["scale"].number()));
  Json channels = Json::array();
  for (const Json& channel : old["channels"].items()) {
    const Json transform = migratedTransform(channel["center"].number(), channel["scale"].number());
    channels.push(Json::object({{"kind", channel["kind"]}, {"column", channel["column"]}, {"transform", transform}}));
  }
  stored.set("channels", channels);
  return stored;
}

}  // namespace

void WindowCounts::declare(Fields& f) {
  f.requireAll();
  f.add("train", train);
  f.add("validation", validation);
  f.add("test", test);
}

void SeriesPlan::declare(Fields& f) {
  f.title("SeriesPlan", "How a series was cut up.");
  f.requireAll();
  f.add("step", step).help("Such as `15 min`.");
  f.add("window", window).range(1, kMaxWindow);
  f.add("horizon", horizon).range(0, kMaxHorizon).help("0 for a classifier.");
  f.add("split", split).oneOf(data::kSplitKinds).typeScript("'time' | 'group' | 'runs'");
  f.add("windows", windows);
}

void Preprocessing::declare(Fields& f) {
  f.title("SeriesEncoding", "What a series model keeps, but for its baselines. See core/data/series/preprocessing.h.");
  f.requireAll();
  f.add("kind", kind).oneOf({"series"});
  f.add("version", version).range(kVersion, kVersion);
  f.add("schema", schema);
  f.add("time", timeName).typeScript("string | false");
  ordering.declare(f);
  f.add("fields", fields).length(1);
  f.add("channels", channels).length(1);
  f.add("change", change);
  f.add("nonNegative", isNonNegative);
  f.add("season", season);
  f.add("plan", plan);
  f.add("learnedUntil", learnedUntil);
}

Result<> Preprocessing::check(const Place& place) const {
  if (std::ranges::any_of(channels, [&](const Channel& channel) { return channel.column >= sizeOf(fields); })) {
    return place.refuse("a channel reads a column that it lacks");
  }
  if (season && season->repeats > 0 && season->steps > plan.window)
    return place.refuse("its season is longer than its window");
  if (fields[0].levels ? plan.horizon > 0 || fields[0].levels->empty() : plan.horizon == 0) {
    return place.refuse("its target must have either classes or a horizon");
  }
  return {};
}

Result<Preprocessing> readPreprocessing(const Json& stored) {
  const double version = stored["version"].number();
  if (version != 1 && version != kVersion) {
    return fail("unsupportedVersion", "this series model has version ", quote(stored["version"]), " and only 1 and ",
                kVersion, " are known; update homegrad");
  }
  Result<Preprocessing> read =
      readAs<Preprocessing>(version == 1 ? migrated(stored) : stored, {"the model's preprocessing", "invalidFile"});
  // A schema's own errors are those of an option.
  if (!read) return fail("invalidFile", read.error().message(), "; train the model again");
  return read;
}

}  // namespace hg::series
