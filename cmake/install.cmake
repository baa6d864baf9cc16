# The headers, both libraries, and the package that find_package(tilecode CONFIG) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tilecode)
set_target_properties(tilecode_core PROPERTIES EXPORT_NAME core)
set_target_properties(tilecode_c PROPERTIES EXPORT_NAME c)

install(DIRECTORY cpp/include/tilecode TYPE INCLUDE)
install(TARGETS tilecode_core tilecode_c EXPORT tilecode
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tilecode NAMESPACE tilecode:: FILE tilecodeTargets.cmake DESTINATION ${package_dir})

write_basic_package_version_file(${PROJECT_BINARY_DIR}/tilecodeConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tilecodeConfig.cmake ${PROJECT_BINARY_DIR}/tilecodeConfigVersion.cmake
  DESTINATION ${package_dir})
