// Finds EGL's devices, and makes a context with no surface on one of them.

#include "gl.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>

namespace hg {
namespace {

constexpr const char* kUnavailable = "backendUnavailable";
constexpr int kMaxDevices = 64;

/// EGL 1.5 and both vendors' dispatchers give core functions, OpenGL's included, through eglGetProcAddress.
struct Egl {
  PFNEGLGETPROCADDRESSPROC address;

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(address(name));
  }
};

Result<Egl> loadEgl() {
  void* library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL);
  void* address = library ? dlsym(library, "eglGetProcAddress") : nullptr;
  if (!address) return fail(kUnavailable, dlerror(), "; install libegl1 and the GPU driver's OpenGL libraries");
  // Some older drivers have no OpenGL ES functions until this is loaded. Others do without it.
  dlopen("libGLESv2.so.2", RTLD_NOW | RTLD_GLOBAL);
  return Egl{reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(address)};
}

/// A display for each device of EGL_EXT_platform_device, or else Mesa's surfaceless one.
std::vector<EGLDisplay> listDisplays(const Egl& egl) {
  const auto displayOf = egl.find<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
  const auto queryDevices = egl.find<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  if (!displayOf) return {};
  std::array<EGLDeviceEXT, kMaxDevices> devices{};
  EGLint count = 0;
  if (!queryDevices || !queryDevices(kMaxDevices, devices.data(), &count) || count == 0) {
    EGLDisplay display = displayOf(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (!display) return {};
    return {display};
  }
  std::vector<EGLDisplay> displays;
  for (int i = 0; i < count; i++) displays.push_back(displayOf(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  return displays;
}

Result<Gl> openDevice(const Egl& egl, const std::vector<EGLDisplay>& displays, int device) {
  EGLDisplay display = displays[device];
  const auto refuse = [&](const char* why) { return fail(kUnavailable, "EGL device ", device, " ", why); };
  if (!display || !egl.find<PFNEGLINITIALIZEPROC>("eglInitialize")(display, nullptr, nullptr)) {
    return refuse("does not start; install the GPU driver's OpenGL libraries");
  }
  egl.find<PFNEGLBINDAPIPROC>("eglBindAPI")(EGL_OPENGL_ES_API);
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint configs = 0;
  egl.find<PFNEGLCHOOSECONFIGPROC>("eglChooseConfig")(display, wanted, &config, 1, &configs);
  EGLContext context = egl.find<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(display, config, nullptr, version);
  if (!context || !egl.find<PFNEGLMAKECURRENTPROC>("eglMakeCurrent")(display, nullptr, nullptr, context)) {
    return refuse("has no OpenGL ES 3 without a window");
  }

  Gl gl{.device = device, .devices = static_cast<int>(displays.size())};
#define HG_LOAD(Type, name) \
  if (!(gl.name = egl.find<Type>(#name))) return refuse("has no " #name);
  HG_GL_FUNCTIONS(HG_LOAD)
#undef HG_LOAD
  if (!gl.hasExtension("GL_EXT_color_buffer_float")) return refuse("cannot draw to float textures");
  return gl;
}

}  // namespace

std::string Gl::text(GLenum name) const {
  const GLubyte* value = glGetString(name);
  return value ? reinterpret_cast<const char*>(value) : "";
}

int Gl::limit(GLenum name) const {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

bool Gl::hasExtension(std::string_view name) const {
  return cat(" ", text(GL_EXTENSIONS), " ").contains(cat(" ", name, " "));
}

bool Gl::isSoftware() const {
  const std::string renderer = text(GL_RENDERER);
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software"},
                             [&](const char* name) { return renderer.contains(name); });
}

Result<Gl> openGl(std::optional<int> device) {
  const Egl egl = HG_TRY(loadEgl());
  const std::vector<EGLDisplay> displays = listDisplays(egl);
  const int count = static_cast<int>(displays.size());
  if (count == 0) return fail(kUnavailable, "EGL has no driver; install the GPU driver's OpenGL libraries");
  if (device) {
    if (*device >= count) return fail(kUnavailable, "there is no EGL device ", *device, "; the last is ", count - 1);
    return openDevice(egl, displays, *device);
  }
  std::optional<int> software;
  for (int i = 0; i < count; i++) {
    Result<Gl> gl = openDevice(egl, displays, i);
    if (gl && !gl->isSoftware()) return gl;
    if (gl && !software) software = i;
  }
  return openDevice(egl, displays, software.value_or(0));
}

}  // namespace hg
