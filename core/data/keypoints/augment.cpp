#include "data/keypoints/augment.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numbers>

#include "base/shape.h"

namespace hg::keypoints {
namespace {

/// A name's words in lower case. A word ends at punctuation, or where a capital follows a small letter.
std::vector<std::string> wordsOf(const std::string& name) {
  std::vector<std::string> words(1);
  unsigned char last = 0;
  for (const unsigned char letter : name) {
    const bool isBreak = letter < 128 && std::isalnum(letter) == 0;
    if (isBreak || (std::isupper(letter) != 0 && std::islower(last) != 0)) words.emplace_back();
    if (!isBreak) words.back() += static_cast<char>(std::tolower(letter));
    last = letter;
  }
  return words;
}

std::string otherSide(const std::string& word) {
  if (word == "l" || word == "r") return word == "l" ? "r" : "l";
  if (word.starts_with("left")) return "right" + word.substr(4);
  return word.starts_with("right") ? "left" + word.substr(5) : word;
}

/// An affine map of shares of the picture, about its centre.
struct Motion {
  double xx, xy, yx, yy, dx, dy;

  Point operator()(Point point) const {
    const double x = point.x - 0.5;
    const double y = point.y - 0.5;
    return {static_cast<float>((xx * x) + (xy * y) + dx + 0.5), static_cast<float>((yx * x) + (yy * y) + dy + 0.5)};
  }

  Motion inverse() const {
    const double det = (xx * yy) - (xy * yx);
    return {yy / det, -xy / det, -yx / det, xx / det, ((xy * dy) - (yy * dx)) / det, ((yx * dx) - (xx * dy)) / det};
  }
};

double within(Random& random, double limit) { return limit * ((2 * random.uniform()) - 1); }

Motion chooseMotion(const Variety& variety, bool mirrors, Extent extent, Random& random) {
  const double angle = within(random, variety.degrees) * std::numbers::pi / 180;
  const double scale = std::exp(within(random, std::log(1 + variety.zoom)));
  const double cos = scale * std::cos(angle);
  const double sin = scale * std::sin(angle);
  const double aspect = static_cast<double>(extent.width) / extent.height;
  const double side = mirrors ? -1 : 1;
  return {side * cos,
          -sin / aspect,
          side * sin * aspect,
          cos,
          within(random, variety.shift),
          within(random, variety.shift)};
}

/// What each byte of each channel becomes.
using Tones = std::array<std::array<uint8_t, 256>, 3>;

Tones chooseTones(double light, Random& random) {
  const double contrast = 1 + within(random, light);
  const double middle = 128 * (1 + within(random, light));
  Tones tones{};
  for (auto& channel : tones) {
    const double gain = 1 + within(random, light / 2);
    for (int i = 0; i < 256; ++i) {
      channel[i] = static_cast<uint8_t>(std::clamp(std::round(gain * (middle + (contrast * (i - 128)))), 0.0, 255.0));
    }
  }
  return tones;
}

/// The two pixels about a place on one axis, and the second one's weight in 256ths. The edge goes on for ever.
struct Taps {
  int first, second, weight;
};

[[gnu::always_inline]] inline Taps tapsAt(float share, int size) {
  const int last = 256 * (size - 1);
  int place = static_cast<int>((share * static_cast<float>(256 * size)) - 127.5F);
  place = place < 0 ? 0 : (place > last ? last : place);
  return {place / 256, (place + 255) / 256, place % 256};
}

}  // namespace

std::vector<int> mirrorTwins(std::span<const std::string> joints) {
  std::vector<std::vector<std::string>> names;
  for (const std::string& joint : joints) names.push_back(wordsOf(joint));
  std::vector<int> twins;
  for (int joint = 0; joint < sizeOf(names); ++joint) {
    std::vector<std::string> words = names[joint];
    for (std::string& word : words) word = otherSide(word);
    const auto twin = static_cast<int>(std::ranges::find(names, words) - names.begin());
    if (twin == sizeOf(names)) return {};
    twins.push_back(words == names[joint] ? joint : twin);
  }
  return twins;
}

std::vector<Point> appendVariant(const Picture& picture, std::span<const Point> joints, const Variety& variety,
                                 Random& random, Extent extent, std::vector<uint8_t>& out) {
  const bool mirrors = !variety.mirror.empty() && random.below(2) == 1;
  const Motion motion = chooseMotion(variety, mirrors, extent, random);
  const Motion back = motion.inverse();
  const Tones tones = chooseTones(variety.light, random);

  const size_t start = out.size();
  out.resize(start + (size_t{3} * extent.area()));
  uint8_t* next = &out[start];
  const uint8_t* pixels = picture.pixels.data();
  const auto width = static_cast<float>(extent.width);
  for (int row = 0; row < extent.height; ++row) {
    Point from = back({0.5F / width, (static_cast<float>(row) + 0.5F) / static_cast<float>(extent.height)});
    for (int column = 0; column < extent.width; ++column) {
      const Taps x = tapsAt(from.x, picture.extent.width);
      const Taps y = tapsAt(from.y, picture.extent.height);
      const int above = y.first * picture.extent.width;
      const int below = y.second * picture.extent.width;
      for (int channel = 0; channel < 3; ++channel) {
        const auto line = [&](int first) {
          return (pixels[(3 * (first + x.first)) + channel] * (256 - x.weight)) +
                 (pixels[(3 * (first + x.second)) + channel] * x.weight);
        };
        *next++ = tones[channel][((line(above) * (256 - y.weight)) + (line(below) * y.weight) + 32768) / 65536];
      }
      from.x += static_cast<float>(back.xx) / width;
      from.y += static_cast<float>(back.yx) / width;
    }
  }

  std::vector<Point> moved(joints.size());
  for (int joint = 0; joint < sizeOf(joints); ++joint)
    moved[joint] = motion(joints[mirrors ? variety.mirror[joint] : joint]);
  return moved;
}

}  // namespace hg::keypoints
