// Dates that are written as numbers: 20230301, and Unix time.
#pragma once

#include <array>
#include <optional>

#include "data/pipeline/format.h"

namespace hg::sheet {

using data::Notation;

/// Those that a number may have. Where two fit, the earlier is the likelier.
constexpr std::array kPackings = {Notation::yyyymm,       Notation::yyyymmdd,       Notation::yyyymmddhh,
                                  Notation::yyyymmddhhmm, Notation::yyyymmddhhmmss, Notation::unixSeconds,
                                  Notation::unixMillis,   Notation::unixMicros,     Notation::unixNanos};

inline bool isUnixTime(Notation notation) { return notation >= Notation::unixSeconds; }

/// The date, if the number is a likely one in that notation: from 1800 to 2199, or as Unix time from 1985 to 2049.
std::optional<double> unpackDate(double number, Notation notation);
double packDate(double time, Notation notation);

/// A number in a column of dates, by its size: a year, a spreadsheet's serial day, yyyymmdd, or Unix time.
std::optional<double> dateOfNumber(double number);

}  // namespace hg::sheet
