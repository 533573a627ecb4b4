#include "data/table/centuries.h"

namespace hg::sheet {
namespace {

constexpr int kCentury = 100;
/// A gap of this many years does not break a column's run of years.
constexpr int kSmallGap = 5;
/// With no word from the header, dates reach no further ahead than a mortgage does.
constexpr int kFurthestAhead = 30;
/// How far beyond the years that are known a later one is expected.
constexpr int kMargin = 10;

/// The span of the years when each is one of the hundred from `first`.
Years spanFrom(const WrittenYears& written, int first) {
  Years span{first, first + kCentury - 1};
  while (!written.shortOnes[span.first % kCentury]) ++span.first;
  while (!written.shortOnes[span.last % kCentury]) --span.last;
  return span;
}

int lengthOf(Years years) { return years.last - years.first; }
int middleOf(Years years) { return (years.first + years.last) / 2; }
Years shifted(Years years, int by) { return {years.first + by, years.last + by}; }

/// The shortest span that holds the years, in the century that brings its middle nearest to `year`.
Years shortestNear(const WrittenYears& written, int year) {
  Years best = spanFrom(written, 0);
  for (int first = 1; first < kCentury; ++first) {
    if (const Years span = spanFrom(written, first); lengthOf(span) < lengthOf(best)) best = span;
  }
  while (middleOf(best) < year - (kCentury / 2)) best = shifted(best, kCentury);
  return best;
}

}  // namespace

std::optional<Years> fitYears(const WrittenYears& written, Era era, int thisYear) {
  if (written.shortOnes.none()) return written.full;
  const int latest = era == Era::past ? thisYear + 1 : 9999;
  if (written.full) {
    const Years among = spanFrom(written, std::max(1, middleOf(*written.full) - (kCentury / 2)));
    const bool fits = among.first >= written.full->first - kMargin && among.last <= written.full->last + kMargin;
    if (fits && among.last <= latest) return among;
  }
  const Years near = shortestNear(written, thisYear);
  if (era == Era::future) return near;

  const Years past = spanFrom(written, thisYear - kCentury + 1);
  // The years run on through the present if a cut there would part close neighbours and leave a far wider gap.
  const int cut = kCentury - lengthOf(past);
  const bool runsOn = cut <= kSmallGap && kCentury - lengthOf(near) > (2 * cut) + kSmallGap;
  const bool startsSoon = near.first > thisYear && near.first <= thisYear + kSmallGap;
  if (!runsOn && !startsSoon) return past;
  const bool isNear = near.last <= thisYear + kFurthestAhead || middleOf(near) <= thisYear + kSmallGap;
  if (isNear && near.last <= latest) return near;
  return near.first - kCentury >= 1900 ? shifted(near, -kCentury) : past;
}

int firstYearAround(Years years, Era era, int thisYear) {
  years.first = std::max(years.first, years.last - kCentury + 1);
  const int centred = std::max(1, years.first - ((kCentury - 1 - lengthOf(years)) / 2));
  // Whatever the column held, it may hold dates up to this year.
  const int current = thisYear + 1 - kCentury;
  if (years.first < current) return std::max(centred, years.first - kMargin);
  if (era != Era::past) return std::max(centred, current);
  return std::max(current, years.last + 1 - kCentury);
}

bool isInDoubt(Years years, int thisYear) {
  return years.first < thisYear - (kCentury / 2) || years.last > thisYear + 1;
}

}  // namespace hg::sheet
