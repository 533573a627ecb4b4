// A file's own time zone, as far as its offsets show it, and how times are written in it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/schema.h"
#include "data/pipeline/format.h"

namespace hg::series {

/// When clocks go forward and back, which tells the offset of a time that lies after the file's last.
struct DaylightSaving {
  /// Saved models name these, in this order.
  enum class Rule : uint8_t { europe, northAmerica, australia, newZealand };
  Rule rule = Rule::europe;
  /// The minutes ahead of UTC in winter.
  int standard = 0;

  int offsetAt(double instant) const;
  void declare(Fields& f);
};

/// An instant is in UTC, and a wall time is what the file's clock showed. With no zone the two are the same.
class Zone {
 public:
  Zone() = default;
  /// `known` is what a model learned. It counts if these instants agree with it.
  Zone(data::ColumnFormat format, std::span<const double> instants, const std::optional<DaylightSaving>& known);

  const std::optional<DaylightSaving>& saving() const { return saving_; }
  /// Whether the wall clock is always UTC's, or has no zone.
  bool isPlain() const { return format_.offset.value_or(0) == 0 && !format_.offsets && !saving_; }
  double toWall(double instant) const;
  double toInstant(double wall) const;
  /// ISO 8601, with the offset at that instant, or with none if the file has no zone.
  std::string write(double instant) const;

 private:
  int offsetAt(double instant) const;

  data::ColumnFormat format_;
  std::optional<DaylightSaving> saving_;
  double latest_ = 0;
  int leastOffset_ = 0;
};

/// Such as "2024-02-29".
std::string writeDay(double wall);
/// Such as "05:00:00", with as many thousandths or millionths of a second as it takes.
std::string writeTimeOfDay(double wall);

}  // namespace hg::series
