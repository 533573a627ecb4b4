#include "data/arrays/channels.h"

#include <algorithm>
#include <cmath>

#include "base/shape.h"

namespace hg::arrays {
namespace {

/// Where version 1 cut a scaled value off.
constexpr double kFirstClip = 1e6;
constexpr int kMostCited = 5;

std::unexpected<Error> unsuited() {
  return fail("invalidFile", "the model's scaling does not suit its input; train the model again");
}

std::optional<data::Interval> intervalAt(const Json& list, size_t channel) {
  if (channel >= list.items().size() || list.items()[channel].items().size() != 2) return {};
  const std::vector<Json>& ends = list.items()[channel].items();
  return data::Interval{ends[0].number(), ends[1].number()};
}

Json jsonOf(const std::optional<data::Interval>& ends) {
  return ends ? Json(std::vector{(*ends)[0], (*ends)[1]}) : Json();
}

}  // namespace

Result<> Scaling::read(const Json& json, std::string_view /*name*/, const Place& place) {
  const std::vector<Json>& means = json["means"].items();
  const std::vector<Json>& scales = json["scales"].items();
  const std::vector<Json>& signs = json["nonNegative"].items();
  plane = json["plane"].integer();
  if (means.empty() || means.size() != scales.size() || plane < 1) return unsuited();
  channels.clear();
  for (size_t i = 0; i < means.size(); ++i) {
    const data::NumberTransform transform{means[i].number(), scales[i].number(), intervalAt(json["ranges"], i),
                                          intervalAt(json["fences"], i)};
    if (!transform.check(place)) return unsuited();
    channels.push_back({transform, i < signs.size() && signs[i].boolean()});
  }
  return {};
}

Json Scaling::write() const {
  using Channel = data::TargetTransform;
  Json json = Json::object();
  const auto addList = [&](const char* name, Json (*itemOf)(const Channel&)) {
    Json list = Json::array();
    for (const Channel& channel : channels) list.push(itemOf(channel));
    const auto isSaid = [](const Json& item) { return item.isBoolean() ? item.boolean() : !item.isNull(); };
    if (std::ranges::any_of(list.items(), isSaid)) json.append(name, std::move(list));
  };
  addList("means", [](const Channel& channel) { return Json(channel.mean); });
  addList("scales", [](const Channel& channel) { return Json(channel.scale); });
  json.append("plane", plane);
  addList("ranges", [](const Channel& channel) { return jsonOf(channel.range); });
  addList("fences", [](const Channel& channel) { return jsonOf(channel.fence); });
  addList("nonNegative", [](const Channel& channel) { return Json(channel.isNonNegative); });
  return json;
}

std::vector<double> Scaling::invert(std::span<const float> outputs) const {
  std::vector<double> answers(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) answers[i] = channels[i % channels.size()].invert(outputs[i]);
  return answers;
}

data::TargetTransform asChannel(const data::NumberTransform& input) { return {{input.mean, input.scale, input.range}}; }

ChannelMeasurer::ChannelMeasurer(std::span<const float> sample, int channels, int plane)
    : plane_(plane), sample_(sample.begin(), sample.end()), statistics_(channels) {
  for (int channel = 0; channel < channels; ++channel) fences_.push_back(data::fenceOf(sampleOf(channel)));
}

std::vector<double> ChannelMeasurer::valuesOf(std::span<const float> slice, int channel) const {
  std::vector<double> values(slice.size() / statistics_.size());
  double* next = values.data();
  for (size_t first = channel * plane_; first < slice.size(); first += statistics_.size() * plane_) {
    const float* from = slice.data() + first;
    for (size_t i = 0; i < plane_; ++i) *next++ = from[i];
  }
  return values;
}

void ChannelMeasurer::add(std::span<const float> slice) {
  for (int channel = 0; channel < sizeOf(statistics_); ++channel) {
    statistics_[channel].merge(data::statisticsOf(valuesOf(slice, channel), fences_[channel]));
  }
}

Scaling ChannelMeasurer::fitted(bool isTarget) const {
  Scaling scaling{.plane = static_cast<int>(plane_)};
  for (const data::NumberStatistics& channel : statistics_) {
    scaling.channels.push_back(isTarget ? data::TargetTransform::fitted(channel)
                                        : asChannel(data::NumberTransform::fitted(channel)));
  }
  return scaling;
}

std::vector<DataWarning> farWarnings(std::span<const Distance> distances, std::span<const int> rows, bool isTarget) {
  std::vector<std::string> cited;
  int count = 0;
  for (size_t i = 0; i < distances.size(); ++i) {
    if (distances[i] >= (isTarget ? Distance::wild : Distance::outside) && ++count <= kMostCited)
      cited.push_back(cat(rows[i]));
  }
  if (count == 0) return {};
  const std::string examples =
      cat(count == 1 ? "example " : "examples ", join(cited, ", "),
          count > kMostCited ? cat(" and ", count - kMostCited, " more") : "", ", counting from 0");
  if (isTarget)
    return {{"wildCells", cat("an answer is far from all the others in ", examples, "; such examples are left out")}};
  return {{"outsideTraining", cat("an input is far outside what the model learns from in ", examples,
                                  "; it is clipped, so check the units")}};
}

ChannelScaler::ChannelScaler(Scaling scaling) : scaling_(std::move(scaling)) {
  for (const data::TargetTransform& channel : scaling_.channels) {
    clips_.push_back(channel.range ? channel.clip() : data::Clip{{-kFirstClip, kFirstClip}});
  }
}

Result<ChannelScaler::Scaled> ChannelScaler::scale(std::span<const float> slice, int examples) const {
  const size_t channels = clips_.size();
  const auto plane = static_cast<size_t>(scaling_.plane);
  const size_t width = slice.size() / examples;
  if (width % (channels * plane) != 0) return unsuited();
  Scaled scaled{std::vector<float>(slice.size()), std::vector<Distance>(examples)};
  const float* from = slice.data();
  for (size_t block = 0; block < slice.size(); block += channels * plane) {
    for (size_t channel = 0; channel < channels; ++channel) {
      const data::TargetTransform& transform = scaling_.channels.data()[channel];
      const data::Clip& clip = clips_.data()[channel];
      float* to = scaled.values.data() + block + channel;
      for (size_t i = 0; i < plane; ++i, to += channels) {
        const double value = *from++;
        const double straight = (value - transform.mean) / transform.scale;
        if (data::contains(clip.straight, straight)) {
          *to = static_cast<float>(straight);
        } else if (std::isfinite(value)) {
          *to = static_cast<float>(clip(straight));
          Distance& distance = scaled.distances[block / width];
          if (transform.range)
            distance = std::max(distance, transform.isWild(value) ? Distance::wild : Distance::outside);
        }
      }
    }
  }
  return scaled;
}

}  // namespace hg::arrays
