cmake_minimum_required(VERSION 3.21...3.31)
project(tilecode VERSION 0.1.0 LANGUAGES CXX)

option(TILECODE_INSTALL "Install the libraries, headers and CMake package" ${PROJECT_IS_TOP_LEVEL})
option(TILECODE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(TILECODE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Only pip builds the Python module, and not for a project that merely includes this one.
if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  set(for_python ON)
else()
  set(for_python OFF)
endif()

if(EMSCRIPTEN)  # Its CMake support denies this, which is wrong for a side module.
  set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS ON)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(MSVC)
  # The tables that are made at compile time pass MSVC's default of 100,000 steps.
  add_compile_options(/utf-8 $<$<CXX_COMPILER_ID:MSVC>:/constexpr:steps10000000>)
else()
  add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${TILECODE_WERROR}>:-Werror>)
endif()
if(TILECODE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # The runtime that the fuzzers preload into Python lacks these two.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=vptr$<COMMA>function>)
  add_link_options(-fsanitize=address,undefined)
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/kernels\\.cpp$")  # cmake/kernels.cmake builds these.
set(weights ${PROJECT_SOURCE_DIR}/python/tilecode/_machine/shipped.weights)
set(weights_script ${PROJECT_SOURCE_DIR}/cmake/weights.cmake)
add_custom_command(OUTPUT shipped_weights.cpp DEPENDS ${weights} ${weights_script} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DINPUT=${weights} -DOUTPUT=shipped_weights.cpp -P ${weights_script})
add_library(tilecode_core STATIC ${core_sources} shipped_weights.cpp)
add_library(tilecode::core ALIAS tilecode_core)
target_compile_features(tilecode_core PUBLIC cxx_std_20)
target_include_directories(tilecode_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>)
target_include_directories(tilecode_core PRIVATE cpp/src)
# A public header makes a table at compile time too.
target_compile_options(tilecode_core INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/constexpr:steps10000000>)
target_link_libraries(tilecode_core PUBLIC Threads::Threads)
include(cmake/kernels.cmake)

add_library(tilecode_c SHARED cpp/c/tilecode.cpp)
add_library(tilecode::c ALIAS tilecode_c)
target_include_directories(tilecode_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>)
target_include_directories(tilecode_c PRIVATE cpp/src)
target_compile_definitions(tilecode_c PRIVATE TILECODE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilecode_c PRIVATE tilecode::core)
set_target_properties(tilecode_c PROPERTIES OUTPUT_NAME tilecode DEFINE_SYMBOL TILECODE_C_EXPORTS)
if(APPLE)
  target_link_options(tilecode_c PRIVATE LINKER:-exported_symbol,_tilecode_*)
elseif(UNIX)
  target_link_options(tilecode_c PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cpp/c/exports.map)
endif()
if(NOT for_python)  # A wheel cannot hold the links that a numbered library needs.
  file(STRINGS cpp/include/tilecode/tilecode.h abi_version REGEX "define TILECODE_ABI_VERSION")
  string(REGEX MATCH "[0-9]+" abi_version "${abi_version}")
  set_target_properties(tilecode_c PROPERTIES SOVERSION ${abi_version})
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TILECODE_INSTALL)
  set_target_properties(tilecode_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(for_python)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${binding_sources})
  if(CMAKE_BUILD_TYPE STREQUAL "Release")
    pybind11_strip(_core)
  endif()
  # As one file, pybind11's own code is compiled once.
  set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(_core PRIVATE cpp/src)
  target_link_libraries(_core PRIVATE tilecode::core)
  target_compile_definitions(_core PRIVATE TILECODE_VERSION="${PROJECT_VERSION}")
  install(TARGETS _core DESTINATION tilecode)

  # Where `tilecode --cmake-dir` looks.
  set(CMAKE_INSTALL_BINDIR tilecode/lib)
  set(CMAKE_INSTALL_LIBDIR tilecode/lib)
  set(CMAKE_INSTALL_INCLUDEDIR tilecode/include)
endif()

if(TILECODE_INSTALL)
  include(cmake/install.cmake)
endif()
