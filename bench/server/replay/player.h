// Runs a recording as src/backends/webgl runs a program: a texture for each buffer, and one draw for each call.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "gl.h"
#include "recording.h"

namespace hg {

class Player {
 public:
  /// Compiles the kernels and allocates the buffers. Both arguments must outlive the player.
  static Result<Player> load(const Gl& gl, const Recording& recording);

  /// Makes a run's uploads, takes its first `steps` steps, waits for the device, and gives the steps' losses.
  Result<std::vector<double>> play(const Recording::Run& run, int steps);

 private:
  /// A buffer that is updated in place has a spare texture, which trades places with the front one.
  struct Textures {
    GLuint front = 0;
    GLuint spare = 0;
  };

  struct Draw {
    const Recording::Call* call;
    GLuint program;
    GLint stepIndex;
    GLint time;
    GLint left;
    GLint bottom;
    std::vector<GLint> arguments;
    std::vector<GLint> heights;
  };

  Player(const Gl& gl, const Recording& recording) : gl_(gl), recording_(recording) {}

  GLuint allocate(const Recording::Buffer& buffer);
  void bindFramebuffer(const std::vector<GLuint>& targets);
  void takeStep(int step);
  void draw(const Draw& draw, int step, int time);
  Result<> checkErrors() const;

  const Gl& gl_;
  const Recording& recording_;
  std::vector<Textures> textures_;
  std::vector<Draw> draws_;
  /// By their attachments. They are kept, because changing attachments is slow.
  std::map<std::vector<GLuint>, GLuint> framebuffers_;
  /// Scratch, so that a step allocates nothing.
  std::vector<GLuint> targets_;
};

}  // namespace hg
