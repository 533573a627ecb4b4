#include "data/image/jpeg/pixels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace hg::image::jpeg {
namespace {

/// The cosine of so many sixteenths of pi.
[[gnu::always_inline]] constexpr float cosine(int sixteenths) {
  constexpr std::array kQuarter{1.0F,        0.98078528F, 0.92387953F, 0.83146961F, 0.70710678F,
                                0.55557023F, 0.38268343F, 0.19509032F, 0.0F};
  const int angle = std::min(sixteenths % 32, 32 - (sixteenths % 32));
  return angle <= 8 ? kQuarter[angle] : -kQuarter[16 - angle];
}

/// Point x is the sum of each frequency u times cos((2x + 1) u pi / 2N). The even ones are a transform of half the
/// size.
template <int N>
[[gnu::always_inline]] inline std::array<float, N> inverseDct(const float* frequencies, int step) {
  if constexpr (N == 1) {
    return {*frequencies};
  } else {
    const std::array<float, N / 2> even = inverseDct<N / 2>(frequencies, 2 * step);
    std::array<float, N> points;
#pragma clang loop unroll(full)
    for (int x = 0; x < N / 2; ++x) {
      float odd = frequencies[step] * cosine(((2 * x) + 1) * 8 / N);
#pragma clang loop unroll(full)
      for (int u = 3; u < N; u += 2) odd += frequencies[u * step] * cosine(((2 * x) + 1) * u * 8 / N);
      points[x] = even[x] + odd;
      points[N - 1 - x] = even[x] - odd;
    }
    return points;
  }
}

/// Transforms `count` lines in place. They start `apart` from each other, and their values are `step` apart.
template <int N>
[[gnu::flatten]] void transformLines(float* values, int count, int apart, int step) {
  for (; count > 0; --count, values += apart) {
    const std::array<float, N> points = inverseDct<N>(values, step);
#pragma clang loop unroll(full)
    for (int x = 0; x < N; ++x) values[x * step] = points[x];
  }
}

void transformLines(int points, float* values, int count, int apart, int step) {
  if (points == 2) transformLines<2>(values, count, apart, step);
  if (points == 4) transformLines<4>(values, count, apart, step);
  if (points == 8) transformLines<8>(values, count, apart, step);
}

/// The samples, about zero, of the row of blocks whose first row of pixels is `top`.
[[gnu::flatten, gnu::noinline]] void sampleBlocks(const Component& component, int stride, int top, float* samples) {
  const auto [width, height] = component.kept;
  const auto weight = [](int frequency) { return frequency == 0 ? cosine(4) / 2 : 0.5F; };
  for (int v = 0; v < height; ++v) {
    const int16_t* from = &component.coefficients[size_t{1} * (top + v) * stride];
    float* to = samples + (size_t{1} * v * stride);
    for (int u = 0; u < width; ++u) {
      const float scale = weight(u) * weight(v) * static_cast<float>(component.steps[(v * 8) + u]);
      for (int x = u; x < stride; x += width) to[x] = scale * static_cast<float>(from[x]);
    }
  }
  transformLines(height, samples, stride, 1, stride);
  transformLines(width, samples, height * stride / width, width, 1);
}

/// Adding 1.5 times 2^23 leaves the nearest whole number in a float's low bits, with no costly conversion.
[[gnu::always_inline]] inline int levelOf(float sample) {
  constexpr float kRounder = 0x1.8p23F;
  return static_cast<int>(std::bit_cast<uint32_t>(sample + (kRounder + 128)) - std::bit_cast<uint32_t>(kRounder));
}

[[gnu::flatten, gnu::noinline]] void toRgba(const float* luma, const float* cb, const float* cr, int count,
                                            uint8_t* rgba) {
  const auto clamped = [](int level) { return level < 0 ? 0 : level > 255 ? 255 : level; };
  for (int x = 0; x < count; ++x, rgba += 4) {
    int red = levelOf(luma[x] + (1.402F * cr[x]));
    int green = levelOf(luma[x] - (0.344136F * cb[x]) - (0.714136F * cr[x]));
    int blue = levelOf(luma[x] + (1.772F * cb[x]));
    if (((red | green | blue) & ~255) != 0) [[unlikely]] {
      red = clamped(red);
      green = clamped(green);
      blue = clamped(blue);
    }
    const uint32_t pixel = red | (green << 8) | (blue << 16) | 0xff00'0000;
    std::memcpy(rgba, &pixel, sizeof pixel);
  }
}

}  // namespace

void drawFrame(const Frame& frame, Size size, std::span<uint8_t> rgba) {
  const int stride = frame.stride();
  const size_t plane = size_t{1} * stride * frame.mcuPixels.y;
  // One row of MCUs. A grey image leaves the chromas at zero.
  std::vector<float> samples(3 * plane);
  for (int top = 0; top < size.y; top += frame.mcuPixels.y) {
    for (size_t i = 0; i < frame.components.size(); ++i) {
      for (int row = 0; row < frame.mcuPixels.y; row += frame.components[i].kept.y) {
        sampleBlocks(frame.components[i], stride, top + row, &samples[(i * plane) + (size_t{1} * row * stride)]);
      }
    }
    for (int y = top; y < std::min(top + frame.mcuPixels.y, size.y); ++y) {
      const float* luma = &samples[size_t{1} * (y - top) * stride];
      toRgba(luma, luma + plane, luma + (2 * plane), size.x, &rgba[size_t{4} * y * size.x]);
    }
  }
}

}  // namespace hg::image::jpeg
