# Builds the game against an installed libcolmap. colmap-build(7) has two ways that need no install.
#
#     cmake -B out -DCMAKE_PREFIX_PATH=~/.local
#     cmake --build out

cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

find_package(colmap 0.2 REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE colmap::colmap)

# Windows looks for a DLL beside the program.
get_target_property(kind colmap::colmap TYPE)
if(WIN32 AND kind STREQUAL SHARED_LIBRARY)
    add_custom_command(TARGET game POST_BUILD VERBATIM COMMAND
        ${CMAKE_COMMAND} -E copy $<TARGET_FILE:colmap::colmap> $<TARGET_FILE_DIR:game>)
endif()
