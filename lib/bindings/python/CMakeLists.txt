# The extension colmap._native, with the library inside. setup.py runs this.
cmake_minimum_required(VERSION 3.21...3.31)
project(colmap_python LANGUAGES C)

set(BUILD_SHARED_LIBS OFF)
add_subdirectory("${COLMAP_ROOT}/lib" colmap)

set(header "${COLMAP_ROOT}/lib/include/colmap.h")
add_custom_command(OUTPUT native.c
    COMMAND "${PYTHON}" "${PROJECT_SOURCE_DIR}/generate.py" "${header}" native.c
    DEPENDS generate.py batch.h "${header}" VERBATIM)

add_library(native MODULE batch.c native.c)
target_include_directories(native PRIVATE . "${PYTHON_INCLUDE}")
target_link_libraries(native PRIVATE colmap::colmap)
set_target_properties(native PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME "${MODULE_NAME}")
install(TARGETS native DESTINATION .)
install(DIRECTORY "${PROJECT_BINARY_DIR}/colmap/notices" DESTINATION . OPTIONAL)

# Only the init function is exported, so that another libcolmap in the process is never confused
# with this one.
if(WIN32)
    target_link_directories(native PRIVATE "${PYTHON_INCLUDE}/../libs")
    target_link_libraries(native PRIVATE python3)
elseif(APPLE)
    target_link_options(native PRIVATE
        LINKER:-undefined,dynamic_lookup LINKER:-exported_symbol,_PyInit__native)
else()
    set(script "${PROJECT_BINARY_DIR}/exports.map")
    file(WRITE "${script}" "{ global: PyInit__native; local: *; };\n")
    target_link_options(native PRIVATE "LINKER:--version-script=${script}")
endif()
