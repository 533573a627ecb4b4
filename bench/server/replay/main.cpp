// Describes an EGL device, or checks and times a recorded WebGL program on it. Either way it prints one JSON object.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "base/json.h"
#include "player.h"

namespace hg {
namespace {

constexpr const char* kUsage = "usage: replay [--device N] [--rounds N] [--round-ms N] [RECORDING]";
/// How far a step's loss may be from the recorded one, as a fraction of it.
constexpr double kLossTolerance = 0.002;

struct Options {
  std::optional<int> device;
  int rounds = 7;
  int roundMs = 1000;
  const char* recording = nullptr;
};

Result<Options> parseOptions(std::span<char*> words) {
  Options options;
  for (size_t i = 0; i < words.size(); i++) {
    const std::string_view word = words[i];
    const auto number = [&](int least) -> Result<int> {
      const std::string_view text = ++i < words.size() ? words[i] : "";
      int value = -1;
      const char* end = text.data() + text.size();
      if (std::from_chars(text.data(), end, value).ptr == end && value >= least) return value;
      return fail("invalidOption", word, " expects a whole number from ", least, " up but got \"", text, "\"");
    };
    if (word == "--device") {
      options.device = HG_TRY(number(0));
    } else if (word == "--rounds") {
      options.rounds = HG_TRY(number(1));
    } else if (word == "--round-ms") {
      options.roundMs = HG_TRY(number(1));
    } else if (!word.starts_with('-') && !options.recording) {
      options.recording = words[i];
    } else {
      return fail("invalidOption", kUsage);
    }
  }
  return options;
}

/// The device, with the limits that the compiler needs.
Json describe(const Gl& gl) {
  return Json::object({{"device", gl.device},
                       {"devices", gl.devices},
                       {"renderer", gl.text(GL_RENDERER)},
                       {"version", gl.text(GL_VERSION)},
                       {"software", gl.isSoftware()},
                       {"textureUnits", gl.limit(GL_MAX_TEXTURE_IMAGE_UNITS)},
                       {"textureSize", gl.limit(GL_MAX_TEXTURE_SIZE)},
                       {"drawBuffers", std::min(gl.limit(GL_MAX_DRAW_BUFFERS), gl.limit(GL_MAX_COLOR_ATTACHMENTS))},
                       {"drawBuffersInWebgl1", gl.hasExtension("GL_EXT_draw_buffers")}});
}

/// Takes the steps whose losses are recorded, and gives its own if they agree.
Result<std::vector<double>> check(Player& player, const Recording& recording) {
  std::vector<double> losses;
  for (const Recording::Run& run : recording.runs) {
    const int left = static_cast<int>(recording.losses.size() - losses.size());
    if (left > 0) losses.append_range(HG_TRY(player.play(run, std::min(run.steps, left))));
  }
  for (size_t i = 0; i < losses.size(); i++) {
    if (std::abs(losses[i] / recording.losses[i] - 1) <= kLossTolerance) continue;
    const std::string found = std::isfinite(losses[i]) ? cat(static_cast<float>(losses[i])) : "not finite";
    return fail("internal", "the loss of step ", i + 1, " is ", found, " but should be ", recording.losses[i]);
  }
  return losses;
}

/// Goes on training by repeating a run, and gives the milliseconds that a step took.
Result<double> timeSteps(Player& player, const Recording::Run& run, int steps) {
  const auto start = std::chrono::steady_clock::now();
  for (int left = steps; left > 0; left -= run.steps) {
    const std::vector<double> losses = HG_TRY(player.play(run, std::min(left, run.steps)));
    if (!std::isfinite(losses.back())) return fail("internal", "the loss is no longer finite");
  }
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / steps;
}

Result<Json> replay(std::span<char*> words) {
  const Options options = HG_TRY(parseOptions(words));
  if (!options.recording) return describe(HG_TRY(openGl(options.device)));
  const Recording recording = HG_TRY(readRecording(options.recording));
  const Gl gl = HG_TRY(openGl(options.device));
  Player player = HG_TRY(Player::load(gl, recording));
  const std::vector<double> losses = HG_TRY(check(player, recording));

  // The first run would set the weights back. Two untimed rounds find how many steps fill one.
  const auto& run = *std::ranges::max_element(std::span(recording.runs).subspan(1), {}, &Recording::Run::steps);
  int steps = 1;
  for (int i = 0; i < 2; i++) {
    steps = static_cast<int>(std::clamp(options.roundMs / HG_TRY(timeSteps(player, run, steps)), 1.0, 1e6));
  }
  std::vector<double> rounds;
  for (int i = 0; i < options.rounds; i++) rounds.push_back(HG_TRY(timeSteps(player, run, steps)));
  return Json::object({{"losses", losses}, {"rounds", rounds}, {"stepsPerRound", steps}});
}

}  // namespace
}  // namespace hg

int main(int argc, char** argv) {
  const auto result = hg::replay(std::span(argv, argc).subspan(1));
  if (!result) {
    std::fprintf(stderr, "%s\n", result.error().message().c_str());
    return 1;
  }
  std::puts(result->dump().c_str());
  return 0;
}
