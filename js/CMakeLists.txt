# The C interface as one ES module, with its WebAssembly inside. release/npm builds this.
cmake_minimum_required(VERSION 3.21...3.31)
project(tilecode_js LANGUAGES CXX)

set(root ${PROJECT_SOURCE_DIR}/..)
add_subdirectory(${root} core EXCLUDE_FROM_ALL)
get_directory_property(version DIRECTORY ${root} DEFINITION PROJECT_VERSION)
configure_file(package.json package/package.json @ONLY)

add_executable(wasm ${root}/cpp/c/tilecode.cpp)
set_target_properties(wasm PROPERTIES RUNTIME_OUTPUT_DIRECTORY package CXX_SCAN_FOR_MODULES OFF)
target_include_directories(wasm PRIVATE ${root}/cpp/src)
target_compile_definitions(wasm PRIVATE TILECODE_VERSION="${version}")
target_link_libraries(wasm PRIVATE tilecode::core)

file(READ ${root}/cpp/include/tilecode/tilecode.h header)
string(REGEX MATCHALL "tilecode_[a-z_]+\\(" functions "${header}")
list(TRANSFORM functions REPLACE "(.*)\\(" "_\\1")
list(REMOVE_DUPLICATES functions)
list(JOIN functions "," functions)

# It reads no file and starts at once, so the same module suits Node, a page, a worker and any
# bundler. At -O2, conda-forge's binaryen fails.
target_link_options(wasm PRIVATE -O1 --no-entry -sEXPORT_ES6 -sSINGLE_FILE -sENVIRONMENT=web,worker
  -sWASM_ASYNC_COMPILATION=0 -sASSERTIONS=0 -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sSTACK_SIZE=1MB
  -sEXPORTED_FUNCTIONS=${functions},_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString,addFunction)
