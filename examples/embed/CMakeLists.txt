cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)

if(TILECODE_SOURCE)
  add_subdirectory(${TILECODE_SOURCE} tilecode)
else()
  find_package(tilecode 0.1 CONFIG REQUIRED)
endif()

add_executable(from_cpp main.cpp)
target_link_libraries(from_cpp PRIVATE tilecode::core)

add_executable(from_c main.c)
target_link_libraries(from_c PRIVATE tilecode::c)
