# Debian's cross compiler for 64-bit ARM, whose programs run under QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
# The host's own libraries are of no use.
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)
set(CMAKE_LIBRARY_PATH /usr/aarch64-linux-gnu/lib)
