# The library alone, as colmap::colmap. See colmap-build(7).
cmake_minimum_required(VERSION 3.21...3.31)
# With a VERSION here, a parent that has none would take it for its own.
project(colmap LANGUAGES C)

option(COLMAP_INSTALL "Install colmap and its CMake package" ${PROJECT_IS_TOP_LEVEL})
option(COLMAP_BUNDLE "Compile libyaml and zlib into colmap, even if they could be found" OFF)
set(COLMAP_LIBYAML_SOURCE "" CACHE PATH "libyaml's source, to bundle: a folder or its archive")
set(COLMAP_ZLIB_SOURCE "" CACHE PATH "zlib's source, to bundle: a folder or its archive")
set(COLMAP_ALLOCATOR "" CACHE FILEPATH "A source file that defines cm_malloc and its kin")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# All that is set here stays in this folder's scope.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF)
list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
set(made "${PROJECT_BINARY_DIR}/made")

include(cmake/generate.cmake)
include(cmake/flags.cmake)

file(STRINGS include/colmap.h version REGEX "^#define CM_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")

file(GLOB sources CONFIGURE_DEPENDS */*.c)
set(allocator "${PROJECT_SOURCE_DIR}/base/allocator.c")
list(REMOVE_ITEM sources "${allocator}")
if(COLMAP_ALLOCATOR)
    get_filename_component(allocator "${COLMAP_ALLOCATOR}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
endif()

# The objects are the same for a static and a shared library. The allocator is apart from them,
# since a game's own must not have its names changed.
add_library(colmap_objects OBJECT ${sources})
target_include_directories(colmap_objects BEFORE PRIVATE . include "${made}")
colmap_force_include(colmap_objects "${made}/inner_names.h")

add_library(colmap "${allocator}" $<TARGET_OBJECTS:colmap_objects>)
add_library(colmap::colmap ALIAS colmap)
target_include_directories(colmap BEFORE PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
set_target_properties(colmap PROPERTIES VERSION ${version} SOVERSION 0)

set(needed_packages "")
if(NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(colmap_objects PRIVATE Threads::Threads)
    target_link_libraries(colmap PRIVATE Threads::Threads m)
    list(APPEND needed_packages Threads)
endif()
include(cmake/dependencies.cmake)

colmap_write_presets("${made}/presets.inc")
colmap_write_inner_names("${made}/inner_names.h" ${bundled_names})

if(BUILD_SHARED_LIBS AND WIN32)
    colmap_write_exports("${made}/colmap.def")
    target_sources(colmap PRIVATE "${made}/colmap.def")
    # Or it would need gcc's own DLL.
    target_link_options(colmap PRIVATE $<$<C_COMPILER_ID:GNU>:-static-libgcc>)
elseif(BUILD_SHARED_LIBS AND NOT APPLE)
    # Or it would export a static libyaml or zlib.
    target_link_options(colmap PRIVATE LINKER:--exclude-libs,ALL)
    # Or a parent's -Bsymbolic would bind it to its own allocator, in place of a game's.
    target_link_options(colmap PRIVATE
        "LINKER:--export-dynamic-symbol=cm_*alloc,--export-dynamic-symbol=cm_free")
endif()

if(COLMAP_INSTALL)
    include(cmake/install.cmake)
endif()
