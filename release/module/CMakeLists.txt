# The module `_core` for a Python that cannot run here: Pyodide, Windows or Arm. Give the folders of
# that Python's headers and pybind11's as MODULE_INCLUDES, and any library to link as MODULE_LIBRARIES.
cmake_minimum_required(VERSION 3.21...3.31)
project(tilecode_module LANGUAGES CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} core EXCLUDE_FROM_ALL)
get_directory_property(version DIRECTORY ${root} DEFINITION PROJECT_VERSION)

file(GLOB sources CONFIGURE_DEPENDS ${root}/cpp/bindings/*.cpp)
add_library(_core MODULE ${sources})
if(EMSCRIPTEN)
  # At -O2, conda-forge's binaryen fails.
  target_link_options(_core PRIVATE -O1 -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_PyInit__core)
  set(suffix .so)
elseif(WIN32)
  target_link_options(_core PRIVATE -static)
  target_compile_definitions(_core PRIVATE MS_WIN64)
  set(suffix .pyd)
else()
  set(suffix .so)
endif()
set_target_properties(_core PROPERTIES PREFIX "" SUFFIX ${suffix} POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden CXX_SCAN_FOR_MODULES OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(_core PRIVATE ${root}/cpp/src)
target_include_directories(_core SYSTEM PRIVATE ${MODULE_INCLUDES})
target_compile_definitions(_core PRIVATE TILECODE_VERSION="${version}")
target_link_libraries(_core PRIVATE tilecode::core ${MODULE_LIBRARIES})
