# Gives tilecode::core, the static C++ library, and tilecode::c, the shared C library.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/tilecodeTargets.cmake")
