// The OpenGL calls of a replay.

#include "player.h"

#include <algorithm>
#include <array>

namespace hg {
namespace {

constexpr int kLanes = 4;
/// Covers the viewport with no seam.
constexpr std::array<float, 6> kTriangle = {-1, -1, 3, -1, -1, 3};

GLuint compileShader(const Gl& gl, GLenum type, const std::string& source) {
  const GLuint shader = gl.glCreateShader(type);
  const char* text = source.c_str();
  gl.glShaderSource(shader, 1, &text, nullptr);
  gl.glCompileShader(shader);
  return shader;
}

Result<GLuint> linkKernel(const Gl& gl, GLuint vertex, const Recording::Kernel& kernel) {
  const GLuint fragment = compileShader(gl, GL_FRAGMENT_SHADER, kernel.source);
  const GLuint program = gl.glCreateProgram();
  gl.glAttachShader(program, vertex);
  gl.glAttachShader(program, fragment);
  gl.glBindAttribLocation(program, 0, "corner");
  gl.glLinkProgram(program);
  GLint linked = GL_FALSE;
  gl.glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return program;
  std::array<char, 1024> compiler{};
  std::array<char, 1024> linker{};
  gl.glGetShaderInfoLog(fragment, compiler.size(), nullptr, compiler.data());
  gl.glGetProgramInfoLog(program, linker.size(), nullptr, linker.data());
  return fail("internal", "the driver refused kernel ", kernel.name, ": ", compiler.data(), linker.data());
}

bool updatesInPlace(const Recording::Call& call, int output) { return std::ranges::contains(call.inputs, output); }

}  // namespace

Result<Player> Player::load(const Gl& gl, const Recording& recording) {
  Player player(gl, recording);
  GLuint corners = 0;
  gl.glDisable(GL_DITHER);
  gl.glGenBuffers(1, &corners);
  gl.glBindBuffer(GL_ARRAY_BUFFER, corners);
  gl.glBufferData(GL_ARRAY_BUFFER, sizeof kTriangle, kTriangle.data(), GL_STATIC_DRAW);
  gl.glEnableVertexAttribArray(0);
  gl.glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);

  const GLuint vertex = compileShader(gl, GL_VERTEX_SHADER,
                                      cat(recording.webgl1 ? "attribute" : "#version 300 es\nin",
                                          " vec2 corner;\nvoid main() { gl_Position = vec4(corner, 0.0, 1.0); }"));
  std::vector<GLuint> programs;
  for (const Recording::Kernel& kernel : recording.kernels) programs.push_back(HG_TRY(linkKernel(gl, vertex, kernel)));
  for (const Recording::Buffer& buffer : recording.buffers) player.textures_.push_back({player.allocate(buffer)});

  for (const Recording::Call& call : recording.calls) {
    const GLuint program = programs[call.kernel];
    // A uniform that the kernel lacks is at -1, where OpenGL ignores what is set.
    const auto locate = [&](const std::string& name) { return gl.glGetUniformLocation(program, name.c_str()); };
    Draw draw{.call = &call,
              .program = program,
              .stepIndex = locate("stepIndex"),
              .time = locate("time"),
              .left = locate("left"),
              .bottom = locate("bottom")};
    gl.glUseProgram(program);
    for (int i = 0; i < std::ssize(call.inputs); i++) {
      gl.glUniform1i(locate(cat("in", i)), i);
      draw.heights.push_back(locate(cat("in", i, "Height")));
    }
    for (size_t i = 0; i < call.arguments.size(); i++) draw.arguments.push_back(locate(cat("arg", i)));
    for (const int output : call.outputs) {
      GLuint& spare = player.textures_[output].spare;
      if (!spare && updatesInPlace(call, output)) spare = player.allocate(recording.buffers[output]);
    }
    player.draws_.push_back(std::move(draw));
  }
  HG_TRY(player.checkErrors());
  return player;
}

Result<std::vector<double>> Player::play(const Recording::Run& run, int steps) {
  for (const Recording::Upload& upload : run.uploads) {
    const Recording::Buffer& buffer = recording_.buffers[upload.buffer];
    gl_.glBindTexture(GL_TEXTURE_2D, textures_[upload.buffer].front);
    gl_.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, buffer.width, buffer.height, GL_RGBA,
                        buffer.bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, recording_.data.data() + upload.offset);
  }
  for (int step = 0; step < steps; step++) takeStep(step);
  // Reading the log alone need not wait for the last step's updates.
  gl_.glFinish();

  const Recording::Buffer& log = recording_.buffers[recording_.log];
  std::vector<float> texels(size_t{kLanes} * log.width * log.height);
  bindFramebuffer({textures_[recording_.log].front});
  gl_.glReadPixels(0, 0, log.width, log.height, GL_RGBA, GL_FLOAT, texels.data());
  HG_TRY(checkErrors());
  std::vector<double> losses;
  for (int step = 0; step < steps; step++) losses.push_back(texels[size_t{kLanes} * step]);
  return losses;
}

GLuint Player::allocate(const Recording::Buffer& buffer) {
  GLuint texture = 0;
  gl_.glGenTextures(1, &texture);
  gl_.glBindTexture(GL_TEXTURE_2D, texture);
  gl_.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl_.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  gl_.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl_.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  gl_.glTexStorage2D(GL_TEXTURE_2D, 1, buffer.bytes ? GL_RGBA8 : GL_RGBA32F, buffer.width, buffer.height);
  // WebGL zeroes a new texture, and OpenGL does not.
  bindFramebuffer({texture});
  gl_.glClear(GL_COLOR_BUFFER_BIT);
  return texture;
}

void Player::bindFramebuffer(const std::vector<GLuint>& targets) {
  GLuint& framebuffer = framebuffers_[targets];
  const bool isNew = framebuffer == 0;
  if (isNew) gl_.glGenFramebuffers(1, &framebuffer);
  gl_.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  if (!isNew) return;
  std::vector<GLenum> attachments;
  for (const GLuint target : targets) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
    gl_.glFramebufferTexture2D(GL_FRAMEBUFFER, attachments.back(), GL_TEXTURE_2D, target, 0);
  }
  gl_.glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
}

void Player::takeStep(int step) {
  int next = 0;
  for (const Recording::Loop& loop : recording_.loops) {
    while (next < loop.firstCall) draw(draws_[next++], step, 0);
    for (int trip = 0; trip < loop.trips; trip++) {
      for (next = loop.firstCall; next < loop.endCall; next++)
        draw(draws_[next], step, loop.firstTime + (trip * loop.direction));
    }
  }
  while (next < std::ssize(draws_)) draw(draws_[next++], step, 0);
}

void Player::draw(const Draw& draw, int step, int time) {
  const Recording::Call& call = *draw.call;
  const auto set = [&](GLint uniform, int value) {
    if (uniform >= 0) gl_.glUniform1f(uniform, static_cast<float>(value));
  };
  gl_.glUseProgram(draw.program);
  set(draw.stepIndex, step);
  set(draw.time, time);
  for (size_t i = 0; i < call.arguments.size(); i++) set(draw.arguments[i], call.arguments[i]);
  for (size_t i = 0; i < call.inputs.size(); i++) {
    gl_.glActiveTexture(GL_TEXTURE0 + i);
    gl_.glBindTexture(GL_TEXTURE_2D, textures_[call.inputs[i]].front);
    set(draw.heights[i], recording_.buffers[call.inputs[i]].height);
  }
  targets_.clear();
  for (const int output : call.outputs) {
    Textures& textures = textures_[output];
    if (updatesInPlace(call, output)) std::swap(textures.front, textures.spare);
    targets_.push_back(textures.front);
  }
  bindFramebuffer(targets_);
  const Recording::Buffer& first = recording_.buffers[call.outputs.front()];
  const Recording::Region region =
      recording_.kernels[call.kernel].region.value_or(Recording::Region{first.width, first.height, 1});
  const int across = std::max(1, first.width / region.width);
  const int left = time % region.period % across * region.width;
  const int bottom = time % region.period / across * region.height;
  set(draw.left, left);
  set(draw.bottom, bottom);
  gl_.glViewport(left, bottom, region.width, region.height);
  gl_.glDrawArrays(GL_TRIANGLES, 0, 3);
}

Result<> Player::checkErrors() const {
  const GLenum error = gl_.glGetError();
  if (error == GL_OUT_OF_MEMORY) return fail("tooLarge", "the GPU ran out of memory");
  if (error != GL_NO_ERROR) return fail("internal", "the driver reported OpenGL error ", error);
  return {};
}

}  // namespace hg
