# The frozen baselines, as a library for baselines.py, which runs this build.
cmake_minimum_required(VERSION 3.18...3.31)
project(tilecode_baselines LANGUAGES CXX)

set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
add_subdirectory(.. core EXCLUDE_FROM_ALL)
add_library(baselines MODULE baselines.cpp)
target_include_directories(baselines PRIVATE ../cpp/src)
target_link_libraries(baselines PRIVATE tilecode::core)
set_target_properties(baselines PROPERTIES
  PREFIX "" SUFFIX ".module" LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
