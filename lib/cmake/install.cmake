# Installs the library, its header, any notices, and a package that may be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/colmap")
if(BUILD_SHARED_LIBS)
    set(needed_packages "")
endif()
configure_file(cmake/colmap-config.cmake.in "${made}/colmap-config.cmake" @ONLY)
write_basic_package_version_file("${made}/colmap-config-version.cmake"
    VERSION ${version} COMPATIBILITY SameMajorVersion)

install(TARGETS colmap EXPORT colmap-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES include/colmap.h TYPE INCLUDE)
install(EXPORT colmap-targets NAMESPACE colmap:: DESTINATION "${package}")
install(FILES "${made}/colmap-config.cmake" "${made}/colmap-config-version.cmake"
    cmake/Findlibyaml.cmake DESTINATION "${package}")
if(EXISTS "${notices}")
    install(DIRECTORY "${notices}" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/colmap")
endif()
