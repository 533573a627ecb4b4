#!/bin/sh
# Runs the benchmark from the unpacked archive. `./run --help` lists the options.
set -eu
here=$(cd "${0%/*}" 2>/dev/null && pwd || pwd)

# Containers on Google's Kubernetes have NVIDIA's driver here, where no loader looks.
nvidia=/usr/local/nvidia
if [ -f $nvidia/share/vulkan/icd.d/nvidia_icd.json ]; then
  export VK_ADD_DRIVER_FILES="${VK_ADD_DRIVER_FILES:-$nvidia/share/vulkan/icd.d/nvidia_icd.json}"
fi
if [ -d $nvidia/share/glvnd/egl_vendor.d ]; then
  vendors=$nvidia/share/glvnd/egl_vendor.d:/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d
  export __EGL_VENDOR_LIBRARY_DIRS="${__EGL_VENDOR_LIBRARY_DIRS:-$vendors}"
fi

# A server often has a GPU's driver but not the loaders that find it. The machine's own come first.
installed=$(PATH="${PATH:-}:/sbin:/usr/sbin" ldconfig -p 2>/dev/null || true)
for loader in vulkan:libvulkan.so.1 egl:libEGL.so.1; do
  case $installed in
    *"${loader#*:} "*) ;;
    *) export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/loaders/${loader%:*}" ;;
  esac
done

# What homegrad learns by tuning stays in this folder.
export HOMEGRAD_CACHE_DIR="${HOMEGRAD_CACHE_DIR:-$here/cache}"
exec "$here/bin/node" "$here/app/main.js" "$@"
